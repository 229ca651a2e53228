// swift-tools-version: 5.9
import PackageDescription

// `cargo xtask ios` puts the framework beside this file, and `cargo xtask test-swift` the C module.
#if os(Linux)
  let library = Target.systemLibrary(name: "BlockCiphers")
#else
  let library = Target.binaryTarget(name: "BlockCiphers", path: "BlockCiphers.xcframework")
#endif

let package = Package(
  name: "BlockCipherKit",
  platforms: [.iOS(.v12), .macOS(.v11)],
  products: [.library(name: "BlockCipherKit", targets: ["BlockCipherKit"])],
  targets: [
    library,
    .target(
      name: "BlockCipherKit", dependencies: ["BlockCiphers"],
      resources: [.copy("PrivacyInfo.xcprivacy")]),
    .testTarget(name: "BlockCipherKitTests", dependencies: ["BlockCipherKit"]),
  ]
)
