import BlockCiphers
import Foundation

/// CMAC, for one thread at a time. It detects tampering, and hides nothing.
///
/// Ending a message makes it ready for the next.
public final class CMAC {
  private let native: Native<blockciphers_cmac>
  private let tagByteCount: Int

  /// Takes a cipher with 128-bit blocks, and a tag length from 4 to 16.
  public init(_ cipher: Cipher, key: CipherKey, tagByteCount: Int = 16) throws {
    self.tagByteCount = tagByteCount
    native = try Native { cmac in
      key.withPointer { blockciphers_cmac_init(cmac, cipher.name, nil, $0, $1) }
    }
    try native.call { blockciphers_cmac_set_tag_len($0, tagByteCount) }
  }

  /// Adds to the message.
  @discardableResult
  public func update(_ piece: some DataProtocol) -> CMAC {
    // Once it is keyed, neither this nor `finish` can be refused.
    _ = native.with { cmac in piece.withBytes { blockciphers_cmac_update(cmac, $0, $1) } }
    return self
  }

  /// Ends the message, and returns its tag.
  public func finish() -> Data {
    var tag = [UInt8](repeating: 0, count: tagByteCount)
    _ = native.with { blockciphers_cmac_finish($0, &tag, tagByteCount) }
    return Data(tag)
  }

  /// Ends the message, and checks its tag in constant time.
  public func verify(_ tag: some DataProtocol) throws {
    try native.call { cmac in tag.withBytes { blockciphers_cmac_verify(cmac, $0, $1) } }
  }
}
