import BlockCiphers
import Foundation

/// A keyed cipher in a mode without a tag, for existing formats, disks and keys.
///
/// Only key wrap detects tampering. For messages, prefer ``AuthenticatedCipher``.
public struct BlockCipher: Sendable {
  /// The IV is one block. ECB and key wrap have none, and in the disk modes it is the tweak.
  public struct Mode: Hashable, Sendable {
    let name: String
    var padding = Padding.none

    public static func ecb(_ padding: Padding) -> Mode { Mode(name: "ecb", padding: padding) }
    public static func cbc(_ padding: Padding) -> Mode { Mode(name: "cbc", padding: padding) }
    public static let cbcCTS = Mode(name: "cbc-cts")
    /// OpenSSL's ciphertext stealing.
    public static let cbcCS1 = Mode(name: "cbc-cs1")
    public static let cfb = Mode(name: "cfb")
    public static let cfb8 = Mode(name: "cfb8")
    public static let ofb = Mode(name: "ofb")
    public static let ofb8 = Mode(name: "ofb8")
    public static let ctr = Mode(name: "ctr")
    public static let ctr32 = Mode(name: "ctr32")
    public static let ctrLE = Mode(name: "ctr-le")
    /// Its key is two of the cipher's.
    public static let xts = Mode(name: "xts")
    public static let adiantum = Mode(name: "adiantum")
    public static let hctr2 = Mode(name: "hctr2")
    public static let kw = Mode(name: "kw")
    public static let kwp = Mode(name: "kwp")

    /// CFB, OFB or CTR with the padding that CryptoSwift and crypto-js add, though they need none.
    public func padded(with padding: Padding) -> Mode { Mode(name: name, padding: padding) }
  }

  private let context: Context
  private let blockByteCount: Int

  public init(_ cipher: Cipher, mode: Mode, key: CipherKey) throws {
    context = try Context(cipher, mode: mode.name, padding: mode.padding, key: key)
    blockByteCount = cipher.blockByteCount
  }

  public func encrypt(_ message: some DataProtocol, iv: some DataProtocol = Data()) throws -> Data {
    try context.apply(encrypting: true, to: message, iv: iv, aad: Data())
  }

  public func decrypt(_ ciphertext: some DataProtocol, iv: some DataProtocol = Data()) throws
    -> Data
  {
    try context.apply(encrypting: false, to: ciphertext, iv: iv, aad: Data())
  }

  /// Starts a message in pieces. The disk modes and key wrap need the whole message, and throw.
  public func encryptor(iv: some DataProtocol = Data()) throws -> CipherStream {
    try context.stream(blockciphers_encryptor, iv: iv, aad: Data())
  }

  public func decryptor(iv: some DataProtocol = Data()) throws -> CipherStream {
    try context.stream(blockciphers_decryptor, iv: iv, aad: Data())
  }

  /// Encrypts many messages in CBC, side by side, which is several times faster than one by one.
  public func encrypt(batch: [(message: Data, iv: Data)]) throws -> [Data] {
    guard batch.allSatisfy({ $0.iv.count == blockByteCount }) else { throw CipherError.ivLength }
    var (ivs, input) = (Data(), Data())
    for (message, iv) in batch {
      ivs.append(iv)
      input.append(message)
    }
    let lengths = batch.map(\.message.count)
    var all = try context.native.output(atMost: input.count + ivs.count) {
      context, to, room, count in
      ivs.withBytes { ivs, ivsCount in
        input.withBytes {
          blockciphers_encrypt_batch(
            context, ivs, ivsCount, lengths, lengths.count, $0, $1, to, room, count)
        }
      }
    }
    return lengths.map { length in
      let count = context.native.with { blockciphers_ciphertext_len($0, length) }
      defer { all = all.dropFirst(count) }
      return Data(all.prefix(count))
    }
  }
}
