import BlockCiphers
import Foundation

/// Encrypts and decrypts whole files, which `costbench` and the other packages open too.
///
/// The output gets its name only once it is complete and verified, and never replaces a file. Only
/// its owner can read it. An input that changes meanwhile is a failure. These calls take seconds,
/// so keep them off the main thread.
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
    try run(output, secret, progress) {
      blockciphers_file_encrypt(input.path, output.path, $0, cipher.name, allowInsecure, $1, $2, $3)
    }
  }

  @discardableResult
  public static func decrypt(
    _ input: URL, to output: URL, secret: FileSecret,
    maxMemoryKiB: UInt32 = FileStream.defaultMaxMemoryKiB, progress: Progress = { _ in true }
  ) throws -> FileCost {
    try run(output, secret, progress) {
      blockciphers_file_decrypt(input.path, output.path, $0, maxMemoryKiB, $1, $2, $3)
    }
  }

  private typealias Call = (
    UnsafePointer<blockciphers_file_secret>, blockciphers_file_progress, UnsafeMutableRawPointer,
    UnsafeMutablePointer<blockciphers_file_cost>
  ) -> blockciphers_status

  private static func run(_ output: URL, _ secret: FileSecret, _ progress: Progress, call: Call)
    throws -> FileCost
  {
    var (cost, code) = (blockciphers_file_cost(), Int32(0))
    let start = DispatchTime.now().uptimeNanoseconds
    let status = withoutActuallyEscaping(progress) { progress in
      let follower = Follower(progress)
      return withExtendedLifetime(follower) {
        secret.withPointer { secret in
          defer { code = errno }
          return call(secret, follow, Unmanaged.passUnretained(follower).toOpaque(), &cost)
        }
      }
    }
    switch status {
    case BLOCKCIPHERS_STATUS_CANCELLED:
      throw CancelledError()
    case BLOCKCIPHERS_STATUS_OUTPUT_EXISTS:
      throw CocoaError(.fileWriteFileExists, userInfo: [NSFilePathErrorKey: output.path])
    case BLOCKCIPHERS_STATUS_CANNOT_READ, BLOCKCIPHERS_STATUS_CANNOT_WRITE:
      throw NSError(domain: NSPOSIXErrorDomain, code: Int(code))
    default:
      try check(status)
      return FileCost(cost, since: start + cost.derivation_cpu_ns)
    }
  }
}

/// Carries a closure through C.
private final class Follower {
  let progress: EncryptedFile.Progress

  init(_ progress: @escaping EncryptedFile.Progress) {
    self.progress = progress
  }
}

private let follow: blockciphers_file_progress = { follower, inputBytes in
  if #available(iOS 13, *), Task.isCancelled { return false }
  guard let follower else { return false }
  return Unmanaged<Follower>.fromOpaque(follower).takeUnretainedValue().progress(inputBytes)
}
