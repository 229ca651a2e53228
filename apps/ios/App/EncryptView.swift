import BlockCipherKit
import SwiftUI
import UniformTypeIdentifiers
import Workbench

struct EncryptView: View {
  @ObservedObject var bench: Workbench
  @State private var isChoosing = false
  @State private var choosesToken = false
  @State private var newToken: TokenDocument?

  private var blockBits: Binding<Int> {
    Binding {
      bench.state.cipher.blockBits
    } set: { bits in
      let fitting = CipherChoice.all.filter { $0.blockBits == bits && !$0.isBroken }
      bench.state.cipher = fitting.first { $0.cipher.keyByteCount >= 32 } ?? .standard
    }
  }

  var body: some View {
    Form {
      Section("File") {
        Button(bench.state.input?.lastPathComponent ?? "Choose a file") {
          (choosesToken, isChoosing) = (false, true)
        }
      }
      Section("Cipher") {
        Picker("Block", selection: blockBits) {
          ForEach([128, 192, 256, 512], id: \.self) { Text("\($0) bits") }
        }
        Picker("Key", selection: $bench.state.cipher) {
          ForEach(CipherChoice.all.filter { $0.blockBits == blockBits.wrappedValue }) {
            Text($0.title).tag($0)
          }
        }
      }
      Section("A password, a token or both") {
        SecureField("Password", text: $bench.state.password)
        SecureField("Password again, to encrypt", text: $bench.state.passwordAgain)
        if bench.state.token == nil {
          Button("Choose a token") { (choosesToken, isChoosing) = (true, true) }
          Button("Make a token") { newToken = TokenDocument() }
        } else {
          Button("Stop using the token") { bench.state.token = nil }
        }
      }
      Section {
        if bench.state.progress == nil {
          Button("Encrypt") { Task { await bench.encrypt() } }
          Button("Decrypt") { Task { await bench.decrypt() } }
        }
        JobView(bench: bench)
        if let result = bench.state.result { ShareLink("Save the result", item: result) }
      }
      Section("Log") {
        if !bench.state.runs.isEmpty { ShareLink("Export the log", item: bench.log.url) }
        ForEach(bench.state.runs, id: \.self) { Text(verbatim: $0.summary).font(.footnote) }
      }
    }
    .fileImporter(isPresented: $isChoosing, allowedContentTypes: [.data]) { choice in
      guard let url = try? choice.get() else { return }
      if choosesToken { Task { await bench.loadToken(from: url) } } else { bench.state.input = url }
    }
    // A token is used only once it has been saved, or a file could be lost with it.
    .fileExporter(
      isPresented: Binding(get: { newToken != nil }, set: { if !$0 { newToken = nil } }),
      document: newToken, contentType: .data, defaultFilename: "key.token"
    ) { saved in
      if let url = try? saved.get() { Task { await bench.loadToken(from: url) } }
    }
    .alert("Known attacks break this cipher", isPresented: $bench.state.needsConfirmation) {
      Button("Use it anyway", role: .destructive) {
        Task { await bench.encrypt(isConfirmed: true) }
      }
    }
  }
}

private struct TokenDocument: FileDocument {
  static let readableContentTypes = [UTType.data]
  private let token = FileSecret.randomToken()

  init() {}

  init(configuration: ReadConfiguration) throws {
    throw CocoaError(.featureUnsupported)
  }

  func fileWrapper(configuration: WriteConfiguration) -> FileWrapper {
    FileWrapper(regularFileWithContents: token)
  }
}
