import BlockCiphers
import Foundation

/// What an encrypted file says about itself. It is not authenticated until the file is opened.
public struct FileHeader: Sendable {
  public static let byteCount = Int(BLOCKCIPHERS_FILE_HEADER_LEN)

  public let cipher: String
  /// The memory that opening it takes.
  public let memoryKiB: UInt32
  public let needsPassword: Bool
  public let needsToken: Bool

  /// Takes the start of a file, for instance to ask the user for the right secret.
  public init(_ start: some DataProtocol) throws {
    var header = blockciphers_file_header()
    try check(start.withBytes { blockciphers_file_inspect($0, $1, &header) })
    (cipher, memoryKiB) = (String(cString: header.cipher), header.memory_kib)
    (needsPassword, needsToken) = (header.needs_password, header.needs_token)
  }
}

/// What encrypting or decrypting a file took.
public struct FileCost: Sendable {
  /// The bytes of plaintext.
  public let bytes: UInt64
  /// The time since key derivation ended, with reading and writing.
  public let nanoseconds: UInt64
  /// The CPU time in the cipher and the MAC.
  public let cpuNanoseconds: UInt64
  /// The CPU time that turning the secret into keys took.
  public let derivationCPUNanoseconds: UInt64
  public let cipher: String
  /// `gcm`, or `ctr` beside HMAC-SHA-256.
  public let mode: String
  /// The backend that ran.
  public let backend: String

  init(_ cost: blockciphers_file_cost, since start: UInt64) {
    nanoseconds = max(start + 1, DispatchTime.now().uptimeNanoseconds) - start
    (bytes, cpuNanoseconds) = (cost.bytes, cost.cpu_ns)
    derivationCPUNanoseconds = cost.derivation_cpu_ns
    (cipher, mode) = (String(cString: cost.cipher), String(cString: cost.mode))
    backend = String(cString: cost.backend)
  }

  public var megabytesPerSecond: Double { 1e3 * Double(bytes) / Double(nanoseconds) }
}

/// An encrypted file in pieces of any length, in constant memory, for one thread at a time.
///
/// Starting one derives its keys, which is slow on purpose. The file is neither complete nor known
/// to be whole until ``finish()`` returns. To cancel, release the stream.
public final class FileStream {
  /// The usual file needs 65 MiB.
  public static let defaultMaxMemoryKiB: UInt32 = 256 << 10

  private let native: Native<blockciphers_file>
  private let start = DispatchTime.now().uptimeNanoseconds

  private init(_ native: Native<blockciphers_file>) {
    self.native = native
  }

  deinit {
    native.with(blockciphers_file_close)
  }

  /// The file's header is the start of the output.
  public static func encryptor(
    secret: FileSecret, cipher: Cipher = .aes256, allowInsecure: Bool = false
  ) throws -> FileStream {
    FileStream(
      try Native { file in
        secret.withPointer { blockciphers_file_encryptor(file, $0, cipher.name, allowInsecure) }
      })
  }

  /// `header` is the file's first ``FileHeader/byteCount`` bytes, and the pieces are the rest.
  public static func decryptor(
    header: some DataProtocol, secret: FileSecret, maxMemoryKiB: UInt32 = defaultMaxMemoryKiB
  ) throws -> FileStream {
    FileStream(
      try Native { file in
        secret.withPointer { secret in
          header.withBytes { blockciphers_file_decryptor(file, secret, $0, $1, maxMemoryKiB) }
        }
      })
  }

  /// Takes the next piece, and returns what is ready. Plaintext comes only once it is verified.
  public func update(_ piece: some DataProtocol) throws -> Data {
    try piece.withBytes { bytes, count in
      var (output, done, taken) = (Data(), 0, 0)
      while done < count {
        try native.call {
          blockciphers_file_put($0, bytes?.advanced(by: done), count - done, &taken)
        }
        done += taken
        try drain(into: &output)
      }
      return output
    }
  }

  /// Returns the rest. When decrypting, it checks that the file is whole.
  public func finish() throws -> Data {
    var output = Data()
    try native.call(blockciphers_file_end)
    try drain(into: &output)
    return output
  }

  /// Goes on decrypting from an offset in the plaintext, or from its end if that comes first. The
  /// next piece is the file from `stored`. ``EncryptedFileReader`` does this for a file on disk.
  public func seek(to offset: UInt64, fileLength: UInt64) throws -> (
    plaintext: UInt64, stored: UInt64
  ) {
    var place = blockciphers_file_place()
    try native.call { blockciphers_file_seek($0, offset, fileLength, &place) }
    return (place.plaintext, place.stored)
  }

  /// What the file has cost so far, which also shows its progress.
  public func cost() throws -> FileCost {
    var cost = blockciphers_file_cost()
    try native.call { blockciphers_file_measure($0, &cost) }
    return FileCost(cost, since: start)
  }

  private func drain(into output: inout Data) throws {
    try withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 1 << 16) { chunk in
      var count = 0
      repeat {
        try native.call { blockciphers_file_get($0, chunk.baseAddress, chunk.count, &count) }
        output.append(contentsOf: UnsafeRawBufferPointer(start: chunk.baseAddress, count: count))
      } while count > 0
    }
  }
}
