import SwiftUI
import UniformTypeIdentifiers
import Workbench

struct EncryptView: View {
  @ObservedObject var bench: Workbench
  @State private var isChoosing = false
  @State private var purpose = Purpose.input

  /// The app asks for a folder to save in, because the system's own saving can replace a file.
  private enum Purpose {
    case input, token, newToken, result
  }

  private func choose(_ purpose: Purpose) {
    (self.purpose, isChoosing) = (purpose, true)
  }

  private var kinds: [UTType] { purpose == .input || purpose == .token ? [.data] : [.folder] }

  private var blockBits: Binding<Int> {
    Binding {
      bench.state.inputs.cipher.blockBits
    } set: { bits in
      let fitting = CipherChoice.all.filter { $0.blockBits == bits && !$0.isBroken }
      bench.state.inputs.cipher = fitting.first { $0.cipher.keyByteCount >= 32 } ?? .standard
    }
  }

  var body: some View {
    Form {
      Section("1. The file") {
        Button(bench.state.inputs.file?.lastPathComponent ?? "Choose a file") { choose(.input) }
      }
      Section("2. A password, a token file or both") {
        LabeledContent("Password") { SecureField("", text: $bench.state.inputs.password) }
        LabeledContent("Repeat it") {
          SecureField("only to encrypt", text: $bench.state.inputs.passwordAgain)
        }
        if bench.state.inputs.token == nil {
          Button("Choose a token") { choose(.token) }
          Button("Make a token") { choose(.newToken) }
        } else {
          Button("Stop using the token") { bench.state.inputs.token = nil }
        }
      }
      Section("3. Encrypt or decrypt") {
        Picker("Block size", selection: blockBits) {
          ForEach([128, 192, 256, 512], id: \.self) { Text("\($0) bits") }
        }
        Picker("Key size", selection: $bench.state.inputs.cipher) {
          ForEach(CipherChoice.all.filter { $0.blockBits == blockBits.wrappedValue }) {
            Text($0.title).tag($0)
          }
        }
        if bench.state.progress == nil {
          Button("Encrypt") { Task { await bench.encrypt() } }
          Button("Decrypt") { Task { await bench.decrypt() } }
        }
        JobView(bench: bench)
      }
      Section("4. Save the result") {
        Button("Choose a folder for it") { choose(.result) }.disabled(bench.state.result == nil)
      }
      Section("What each file cost") {
        if !bench.state.runs.isEmpty { ShareLink("Export the log", item: bench.log.url) }
        ForEach(bench.state.runs, id: \.self) { Text(verbatim: $0.summary).font(.footnote) }
      }
    }
    .fileImporter(isPresented: $isChoosing, allowedContentTypes: kinds) { choice in
      guard let url = try? choice.get() else { return }
      switch purpose {
      case .input: bench.state.inputs.file = url
      case .token: Task { await bench.loadToken(from: url) }
      case .newToken: Task { await bench.makeToken(in: url) }
      case .result: Task { await bench.saveResult(in: url) }
      }
    }
    .alert("Known attacks break this cipher", isPresented: $bench.state.needsConfirmation) {
      Button("Use it anyway", role: .destructive) {
        Task { await bench.encrypt(isConfirmed: true) }
      }
    }
  }
}
