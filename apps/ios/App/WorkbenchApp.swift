import SwiftUI
import Workbench

@main
struct WorkbenchApp: App {
  @StateObject private var bench = Workbench(
    documents: .documentsDirectory, scratch: .temporaryDirectory)
  @Environment(\.scenePhase) private var phase

  var body: some Scene {
    WindowGroup {
      TabView {
        EncryptView(bench: bench).tabItem { Label("Encrypt", systemImage: "lock") }
        MeasureView(bench: bench).tabItem { Label("Measure", systemImage: "speedometer") }
      }
      .onChange(of: phase) { if $0 == .background { bench.leave() } }
      .task { await bench.loadLog() }
      .onChange(of: bench.state.progress != nil) { UIApplication.shared.isIdleTimerDisabled = $0 }
    }
  }
}

/// The running job with its Cancel button, or else how the last one ended.
struct JobView: View {
  @ObservedObject var bench: Workbench

  var body: some View {
    if let progress = bench.state.progress {
      ProgressView(value: progress)
      Button("Cancel", role: .cancel) { bench.cancel() }
    } else if !bench.state.status.isEmpty {
      Text(verbatim: bench.state.status).font(.footnote)
    }
  }
}
