// swift-tools-version: 5.9
import PackageDescription

// The app's model. `cargo xtask ios` puts this beside BlockCipherKit, with costbench's framework.
#if os(Linux)
  let costbench = Target.systemLibrary(name: "Costbench")
#else
  let costbench = Target.binaryTarget(name: "Costbench", path: "Costbench.xcframework")
#endif

let package = Package(
  name: "Workbench",
  platforms: [.iOS(.v16)],
  products: [.library(name: "Workbench", targets: ["Workbench"])],
  dependencies: [.package(path: "../BlockCipherKit")],
  targets: [
    costbench,
    .target(
      name: "Workbench", dependencies: ["BlockCipherKit", "Costbench"],
      resources: [.copy("PrivacyInfo.xcprivacy")]),
    .testTarget(name: "WorkbenchTests", dependencies: ["Workbench"]),
  ]
)
