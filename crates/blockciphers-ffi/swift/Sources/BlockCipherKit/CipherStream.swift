import BlockCiphers
import Foundation

/// One message in pieces of any length, in constant memory, for one thread at a time.
///
/// The message is neither complete nor verified until ``finish()`` returns.
public final class CipherStream {
  private let native: Native<blockciphers_stream>

  init(_ native: Native<blockciphers_stream>) {
    self.native = native
  }

  /// Takes the next piece, and returns what is ready. That may be more or less than the piece.
  public func update(_ piece: some DataProtocol) throws -> Data {
    try native.output(atMost: piece.count + 64) { stream, output, capacity, written in
      piece.withBytes { blockciphers_stream_update(stream, $0, $1, output, capacity, written) }
    }
  }

  /// Moves to a byte of the message, in any of the CTR modes.
  public func seek(to offset: UInt64) throws {
    try native.call { blockciphers_stream_seek($0, offset) }
  }

  /// Returns the last blocks or the tag. When decrypting, it checks the padding or the tag.
  public func finish() throws -> Data {
    try native.output(atMost: 128) { blockciphers_stream_finish($0, $1, $2, $3) }
  }
}
