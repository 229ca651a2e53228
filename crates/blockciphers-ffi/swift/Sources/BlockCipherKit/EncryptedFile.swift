import Foundation

/// Encrypts and decrypts whole files, which `costbench` and the other packages open too.
///
/// The output gets its name only once it is complete and verified, and never replaces a file. Only
/// its owner can read it. These calls take seconds, so keep them off the main thread.
public enum EncryptedFile {
  /// Takes the bytes of input so far. Returning false, or cancelling the task, ends the call with
  /// a `CancelledError`.
  public typealias Progress = (UInt64) -> Bool

  public struct CancelledError: LocalizedError {
    public var errorDescription: String? { "cancelled" }
  }

  @discardableResult
  public static func encrypt(
    _ input: URL, to output: URL, secret: FileSecret, cipher: Cipher = .aes256,
    allowInsecure: Bool = false, progress: Progress = { _ in true }
  ) throws -> FileCost {
    try run(input, output, progress) { _ in
      try .encryptor(secret: secret, cipher: cipher, allowInsecure: allowInsecure)
    }
  }

  @discardableResult
  public static func decrypt(
    _ input: URL, to output: URL, secret: FileSecret,
    maxMemoryKiB: UInt32 = FileStream.defaultMaxMemoryKiB, progress: Progress = { _ in true }
  ) throws -> FileCost {
    try run(input, output, progress) { source in
      try .decryptor(
        header: source.read(FileHeader.byteCount), secret: secret, maxMemoryKiB: maxMemoryKiB)
    }
  }

  private static func run(
    _ input: URL, _ output: URL, _ progress: Progress, start: (OpenFile) throws -> FileStream
  ) throws -> FileCost {
    if FileManager.default.fileExists(atPath: output.path) {
      throw CocoaError(.fileWriteFileExists, userInfo: [NSFilePathErrorKey: output.path])
    }
    let source = try OpenFile(input, flags: O_RDONLY)
    let draft = output.deletingLastPathComponent().appendingPathComponent(".blockciphers-\(UUID())")
    let sink = try OpenFile(draft, flags: O_WRONLY | O_CREAT | O_EXCL)
    defer { unlink(draft.path) }
    let stream = try start(source)
    while case let piece = try source.read(1 << 20), !piece.isEmpty {
      try sink.write(stream.update(piece))
      guard progress(source.position) && !isTaskCancelled else { throw CancelledError() }
    }
    try sink.write(stream.finish())
    try sink.synchronize()
    let cost = try stream.cost()
    try FileManager.default.moveItem(at: draft, to: output)
    return cost
  }

  private static var isTaskCancelled: Bool {
    if #available(iOS 13, *) { Task.isCancelled } else { false }
  }
}

/// Before iOS 13.4, `FileHandle` ends the app on an error.
private final class OpenFile {
  private let descriptor: Int32
  private(set) var position: UInt64 = 0

  init(_ url: URL, flags: Int32) throws {
    descriptor = Int32(try OpenFile.checked { Int(open(url.path, flags | O_CLOEXEC, 0o600)) })
  }

  deinit {
    close(descriptor)
  }

  /// Returns fewer bytes only at the end.
  func read(_ count: Int) throws -> Data {
    var (data, filled) = (Data(count: count), 0)
    try data.withUnsafeMutableBytes { bytes in
      while filled < count {
        let start = bytes.baseAddress?.advanced(by: filled)
        let more = try OpenFile.checked { systemRead(descriptor, start, count - filled) }
        if more == 0 { break }
        filled += more
      }
    }
    position += UInt64(filled)
    return data.prefix(filled)
  }

  func write(_ data: Data) throws {
    try data.withUnsafeBytes { bytes in
      var done = 0
      while done < bytes.count {
        let start = bytes.baseAddress?.advanced(by: done)
        done += try OpenFile.checked { systemWrite(descriptor, start, bytes.count - done) }
      }
    }
  }

  func synchronize() throws {
    _ = try OpenFile.checked { Int(fsync(descriptor)) }
  }

  private static func checked(_ call: () -> Int) throws -> Int {
    while true {
      let result = call()
      if result >= 0 { return result }
      if errno != EINTR { throw NSError(domain: NSPOSIXErrorDomain, code: Int(errno)) }
    }
  }
}

// Inside the class, its own methods hide these.
private func systemRead(_ file: Int32, _ bytes: UnsafeMutableRawPointer?, _ count: Int) -> Int {
  read(file, bytes, count)
}

private func systemWrite(_ file: Int32, _ bytes: UnsafeRawPointer?, _ count: Int) -> Int {
  write(file, bytes, count)
}
