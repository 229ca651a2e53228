import BlockCipherKit
import Foundation

#if canImport(Combine)
  import Combine

  extension Workbench: ObservableObject {}
#endif

/// The state of both screens, and the work behind their buttons.
@MainActor
public final class Workbench {
  /// What a result is made from. Changing any of it withdraws the result.
  public struct Inputs: Equatable, Sendable {
    public var file: URL?
    public var cipher = CipherChoice.standard
    public var password = ""
    public var passwordAgain = ""
    public var token: Data?
  }

  public struct State {
    public var inputs = Inputs()
    /// True while the user is being asked whether to use a broken cipher.
    public var needsConfirmation = false
    /// Nil unless a job is running.
    public fileprivate(set) var progress: Double?
    public fileprivate(set) var status = ""
    /// The last file's result, which is complete and verified.
    public fileprivate(set) var result: URL?
    public fileprivate(set) var runs: [RunLog.Run] = []
    /// The last measurement's HTML, and its record for `costbench compare`.
    public fileprivate(set) var report: String?
    public fileprivate(set) var record: URL?
  }

  public enum Measurement: String, CaseIterable, Sendable {
    case recommend, aes512, bmc, implementations, seed, rapid
    case allPapers = "all five papers"
  }

  /// iOS has no way to choose a core. It runs background work on the little ones.
  public enum Cores: String, CaseIterable, Sendable {
    case big, little
  }

  #if canImport(Combine)
    @Published public var state = State() { didSet { withdrawIfChanged(from: oldValue.inputs) } }
  #else
    public var state = State() { didSet { withdrawIfChanged(from: oldValue.inputs) } }
  #endif

  public let log: RunLog
  private let scratch: URL
  private var job: Job?
  private var isJobTimed = false
  private var results: URL { scratch.appendingPathComponent("result") }

  /// The log goes in `documents`. Results wait in `scratch`, and each run replaces the last one's.
  public init(documents: URL, scratch: URL) {
    log = RunLog(url: documents.appendingPathComponent("runs.jsonl"))
    self.scratch = scratch
    // An earlier launch may have left plaintext.
    try? FileManager.default.removeItem(at: results)
  }

  /// For when the app goes out of sight. No password or plaintext stays behind, and nothing is
  /// timed while the system may suspend it.
  public func leave() {
    if isJobTimed { cancel() }
    (state.inputs.password, state.inputs.passwordAgain) = ("", "")
    withdraw()
  }

  private func withdrawIfChanged(from old: Inputs) {
    if state.inputs != old { withdraw() }
  }

  private func withdraw() {
    guard state.result != nil else { return }
    (state.result, state.status) = (nil, "")
    try? FileManager.default.removeItem(at: results)
  }

  public func loadLog() async {
    state.runs = await Task.detached { [log] in log.runs() }.value
  }

  public func loadToken(from url: URL) async {
    let token = await perform { [file = state.inputs.file] _ in
      let bytes = try url.start(1025)
      guard (32...1024).contains(bytes.count) else { throw CipherError.badSecret }
      try Workbench.checkApart(file, bytes)
      return bytes
    }
    state.inputs.token = token ?? state.inputs.token
  }

  /// A file under itself as the token could be opened only by someone who still has it.
  private nonisolated static func checkApart(_ file: URL?, _ token: Data?) throws {
    if let file, let token, try file.start(1025) == token {
      throw Refusal("A file cannot be its own token.")
    }
  }

  /// The token is used only once it has been saved, or a file could be lost with it.
  public func makeToken(in folder: URL) async {
    let drafts = scratch.appendingPathComponent("token")
    let token = await perform { _ in
      let (token, file) = (FileSecret.randomToken(), drafts.appendingPathComponent("key.token"))
      try drafts.makeEmpty()
      defer { try? FileManager.default.removeItem(at: drafts) }
      try token.write(to: file)
      try folder.receive(file)
      return token
    }
    if let token {
      state.inputs.token = token
      state.status = "Keep key.token apart from your files. Without it they are lost."
    }
  }

  public func saveResult(in folder: URL) async {
    guard let result = state.result else { return }
    if await perform({ _ in try folder.receive(result) }) != nil {
      withdraw()
      state.status = "Saved."
    }
  }

  public func encrypt(isConfirmed: Bool = false) async {
    let choice = state.inputs.cipher
    state.needsConfirmation = choice.isBroken && !isConfirmed
    if state.inputs.password != state.inputs.passwordAgain {
      (state.status, state.needsConfirmation) = ("The two passwords differ.", false)
    } else if !state.needsConfirmation {
      let naming = { (name: String) in name + ".enc" }
      await transform("encrypt", naming: naming) {
        try EncryptedFile.encrypt(
          $0, to: $1, secret: $2, cipher: choice.cipher, allowInsecure: isConfirmed, progress: $3)
      }
    }
  }

  public func decrypt() async {
    let naming = { (name: String) in
      name.count > 4 && name.hasSuffix(".enc") ? String(name.dropLast(4)) : name
    }
    await transform("decrypt", naming: naming) {
      try EncryptedFile.decrypt($0, to: $1, secret: $2, progress: $3)
    }
  }

  public func measure(_ what: Measurement, on cores: Cores) async {
    let folder = scratch.appendingPathComponent("measurement")
    let (page, record) = (
      folder.appendingPathComponent("report.html"), folder.appendingPathComponent("record.json")
    )
    let command =
      what == .recommend
      ? ["recommend"] : what == .allPapers ? ["reproduce"] : ["reproduce", what.rawValue]
    let flags = ["--output", page.path, "--record", record.path]
    let label = cores == .little ? ["--label", "little cores"] : []
    let qos: DispatchQoS.QoSClass = cores == .big ? .userInitiated : .background
    guard job == nil else { return }
    (state.report, state.record) = (nil, nil)
    let outcome = await perform(qos: qos, isTimed: true) { job in
      try folder.makeEmpty()
      let messages = job.costbench(command + flags + label).messages
      return (try? String(contentsOf: page, encoding: .utf8), messages)
    }
    if let (report, messages) = outcome {
      (state.report, state.record, state.status) = (report, report.map { _ in record }, messages)
    }
  }

  public func cancel() {
    job?.cancel()
  }

  private typealias Transform = @Sendable (URL, URL, FileSecret, EncryptedFile.Progress) throws ->
    FileCost

  private func transform(_ op: String, naming: (String) -> String, with work: @escaping Transform)
    async
  {
    guard job == nil else { return }
    guard let input = state.inputs.file else {
      state.status = "Choose a file first."
      return
    }
    let (inputs, folder) = (state.inputs, results)
    let secret = FileSecret(
      password: inputs.password.isEmpty ? nil : inputs.password, token: inputs.token)
    let output = folder.appendingPathComponent(naming(input.lastPathComponent))
    withdraw()
    let runs = await perform(isTimed: true) { [log] job in
      try Workbench.checkApart(input, inputs.token)
      try folder.makeEmpty()
      let cost = try input.reading { input in
        let size = try input.resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0
        return try work(input, output, secret) { job.report(Double($0) / Double(max(1, size))) }
      }
      guard job.report(1) else { throw Refusal("cancelled") }
      try log.append(cost, op: op)
      return log.runs()
    }
    state.runs = runs ?? state.runs
    if runs != nil && state.inputs == inputs {
      (state.result, state.status) = (output, "Done. Now save the result.")
    } else {
      try? FileManager.default.removeItem(at: folder)
    }
  }

  /// Runs one job at a time, off the main thread. A failure becomes the status.
  private func perform<T: Sendable>(
    qos: DispatchQoS.QoSClass = .userInitiated, isTimed: Bool = false,
    _ work: @escaping @Sendable (Job) throws -> T
  ) async -> T? {
    guard job == nil else { return nil }
    let job = Job { fraction in
      Task { @MainActor in
        self.state.progress = self.state.progress.map { max($0, min(1, fraction)) }
      }
    }
    (self.job, isJobTimed, state.progress, state.status) = (job, isTimed, 0, "")
    defer { (self.job, state.progress) = (nil, nil) }
    do {
      return try await withCheckedThrowingContinuation { continuation in
        DispatchQueue.global(qos: qos).async { continuation.resume(with: Result { try work(job) }) }
      }
    } catch {
      state.status = error.localizedDescription
      return nil
    }
  }
}
