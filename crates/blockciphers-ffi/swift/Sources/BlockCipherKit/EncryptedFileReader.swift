import Foundation

/// Reads any part of an encrypted file, for one thread at a time. It returns only verified
/// plaintext, and less than was asked only where the file is proven to end.
public final class EncryptedFileReader {
  private let file: FileHandle
  private let stream: FileStream
  /// Plaintext that is ready, and its offset. That is nil after a failure.
  private var ready = Data()
  private var position: UInt64? = 0
  /// The offset in the file of the stream's next piece, or nil if it has had the last.
  private var stored: UInt64? = UInt64(FileHeader.byteCount)

  public init(
    _ url: URL, secret: FileSecret, maxMemoryKiB: UInt32 = FileStream.defaultMaxMemoryKiB
  ) throws {
    file = try FileHandle(forReadingFrom: url)
    let header = try Self.bytes(of: file, at: 0, count: FileHeader.byteCount)
    stream = try .decryptor(header: header, secret: secret, maxMemoryKiB: maxMemoryKiB)
  }

  /// The plaintext's length, once the last segment has proven it.
  public func length() throws -> UInt64 {
    let end = try seek(to: .max)
    return end + UInt64(try read(at: end, count: .max).count)
  }

  /// Decrypts only the segments that hold these bytes.
  public func read(at offset: UInt64, count: Int) throws -> Data {
    var start = offset
    if let position, offset >= position, offset - position <= ready.count {
      ready = ready.dropFirst(Int(offset - position))
    } else {
      start = try seek(to: offset)
    }
    position = nil
    while ready.count < count, let next = stored {
      let piece = try Self.bytes(of: file, at: next, count: 1 << 16)
      ready += piece.isEmpty ? try stream.finish() : try stream.update(piece)
      stored = piece.isEmpty ? nil : next + UInt64(piece.count)
    }
    position = start
    return start == offset ? Data(ready.prefix(max(0, count))) : Data()
  }

  private func seek(to offset: UInt64) throws -> UInt64 {
    let fileLength = try Self.succeeded(lseek(file.fileDescriptor, 0, SEEK_END))
    let place = try stream.seek(to: offset, fileLength: UInt64(fileLength))
    (ready, position, stored) = (Data(), place.plaintext, place.stored)
    return place.plaintext
  }

  private static func bytes(of file: FileHandle, at offset: UInt64, count: Int) throws -> Data {
    var bytes = Data(count: count)
    bytes.count = try bytes.withUnsafeMutableBytes {
      try succeeded(pread(file.fileDescriptor, $0.baseAddress, count, off_t(offset)))
    }
    return bytes
  }

  private static func succeeded<Number: SignedInteger>(_ result: Number) throws -> Number {
    guard result >= 0 else { throw NSError(domain: NSPOSIXErrorDomain, code: Int(errno)) }
    return result
  }
}
