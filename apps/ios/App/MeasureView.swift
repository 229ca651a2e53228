import SwiftUI
import WebKit
import Workbench

struct MeasureView: View {
  @ObservedObject var bench: Workbench
  @State private var what = Workbench.Measurement.recommend
  @State private var cores = Workbench.Cores.big

  var body: some View {
    VStack {
      Picker("What", selection: $what) {
        ForEach(Workbench.Measurement.allCases, id: \.self) { Text($0.rawValue) }
      }
      Picker("Cores", selection: $cores) {
        ForEach(Workbench.Cores.allCases, id: \.self) { Text("\($0.rawValue) cores") }
      }
      .pickerStyle(.segmented)
      if bench.state.progress == nil {
        Button("Measure") { Task { await bench.measure(what, on: cores) } }
      }
      JobView(bench: bench)
      if let record = bench.state.record { ShareLink("Share the record", item: record) }
      Page(html: bench.state.report ?? "").id(bench.state.report)
    }
    .padding()
  }
}

private struct Page: UIViewRepresentable {
  let html: String

  func makeUIView(context: Context) -> WKWebView {
    let view = WKWebView()
    view.loadHTMLString(html, baseURL: nil)
    return view
  }

  func updateUIView(_ view: WKWebView, context: Context) {}
}
