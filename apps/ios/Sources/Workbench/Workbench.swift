import BlockCipherKit
import Foundation

#if canImport(Combine)
  import Combine

  extension Workbench: ObservableObject {}
#endif

/// The state of both screens, and the work behind their buttons.
@MainActor
public final class Workbench {
  public struct State {
    public var input: URL?
    public var cipher = CipherChoice.standard
    public var password = ""
    public var passwordAgain = ""
    public var token: Data?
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
    @Published public var state = State()
  #else
    public var state = State()
  #endif

  public let log: RunLog
  private let scratch: URL
  private var job: Job?

  /// The log goes in `documents`. Results wait in `scratch`, and each run replaces the last one's.
  public init(documents: URL, scratch: URL) {
    log = RunLog(url: documents.appendingPathComponent("runs.jsonl"))
    self.scratch = scratch
  }

  public func loadLog() async {
    state.runs = await Task.detached { [log] in log.runs() }.value
  }

  /// Reads a token that the user has chosen, or has just saved.
  public func loadToken(from url: URL) async {
    let token = await perform { _ in
      try url.whileOpen {
        let bytes = try FileHandle(forReadingFrom: url).read(upToCount: 1025) ?? Data()
        guard (32...1024).contains(bytes.count) else { throw CipherError.badSecret }
        return bytes
      }
    }
    state.token = token ?? state.token
  }

  public func encrypt(isConfirmed: Bool = false) async {
    let choice = state.cipher
    state.needsConfirmation = choice.isBroken && !isConfirmed
    if state.password != state.passwordAgain {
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
    guard job == nil else { return }
    (state.report, state.record) = (nil, nil)
    let outcome = await perform(qos: cores == .big ? .userInitiated : .background) { job in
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
    guard let input = state.input else {
      state.status = "Choose a file first."
      return
    }
    let secret = FileSecret(
      password: state.password.isEmpty ? nil : state.password, token: state.token)
    let folder = scratch.appendingPathComponent("result")
    let output = folder.appendingPathComponent(naming(input.lastPathComponent))
    state.result = nil
    let runs = await perform { [log] job in
      try folder.makeEmpty()
      let cost = try input.whileOpen {
        let size = try input.resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0
        return try work(input, output, secret) { job.report(Double($0) / Double(max(1, size))) }
      }
      try log.append(cost, op: op)
      return log.runs()
    }
    if let runs {
      (state.result, state.runs, state.status) = (output, runs, "Done. Now save the result.")
    }
  }

  /// Runs one job at a time, off the main thread. A failure becomes the status.
  private func perform<T: Sendable>(
    qos: DispatchQoS.QoSClass = .userInitiated, _ work: @escaping @Sendable (Job) throws -> T
  ) async -> T? {
    guard job == nil else { return nil }
    let job = Job { fraction in
      Task { @MainActor in
        self.state.progress = self.state.progress.map { max($0, min(1, fraction)) }
      }
    }
    (self.job, state.progress, state.status) = (job, 0, "")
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

extension URL {
  /// A file from the picker can be read only between these two calls.
  fileprivate func whileOpen<T>(_ work: () throws -> T) rethrows -> T {
    #if canImport(Darwin)
      let isScoped = startAccessingSecurityScopedResource()
      defer { if isScoped { stopAccessingSecurityScopedResource() } }
    #endif
    return try work()
  }

  fileprivate func makeEmpty() throws {
    try? FileManager.default.removeItem(at: self)
    try FileManager.default.createDirectory(at: self, withIntermediateDirectories: true)
  }
}
