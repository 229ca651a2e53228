import BlockCiphers
import Foundation

/// A ciphertext with its nonce and its tag.
public struct SealedBox: Hashable, Sendable {
  public let nonce: Data
  public let ciphertext: Data
  public let tag: Data

  public init(nonce: some DataProtocol, ciphertext: some DataProtocol, tag: some DataProtocol) {
    (self.nonce, self.ciphertext, self.tag) = (Data(nonce), Data(ciphertext), Data(tag))
  }

  /// Takes apart what ``combined`` gave.
  public init(combined: some DataProtocol, nonceByteCount: Int = 12, tagByteCount: Int = 16) throws
  {
    let all = Data(combined)
    guard (0...all.count).contains(nonceByteCount),
      (0...all.count - nonceByteCount).contains(tagByteCount)
    else { throw CipherError.dataLength }
    self.init(
      nonce: all.prefix(nonceByteCount),
      ciphertext: all.dropFirst(nonceByteCount).dropLast(tagByteCount),
      tag: all.suffix(tagByteCount))
  }

  /// The nonce, the ciphertext and the tag, as CryptoKit lays them out.
  public var combined: Data { nonce + ciphertext + tag }
}

/// A keyed cipher in a mode that detects tampering.
public struct AuthenticatedCipher: Sendable {
  public struct Mode: Hashable, Sendable {
    let name: String
    var nonceByteCount = 12

    /// For AES-256. Its nonces of 24 bytes are safe to draw at random for a key's whole life.
    public static let xaesGCM = Mode(name: "xaes-gcm", nonceByteCount: 24)
    public static let gcm = Mode(name: "gcm")
    public static let ccm = Mode(name: "ccm")
    /// For AES-128 and AES-256. A repeated nonce shows only that two messages were equal.
    public static let gcmSIV = Mode(name: "gcm-siv")
  }

  private let context: Context
  private let nonceByteCount: Int
  private let tagByteCount: Int

  public init(_ cipher: Cipher, mode: Mode = .gcm, key: CipherKey, tagByteCount: Int = 16) throws {
    context = try Context(cipher, mode: mode.name, padding: .none, key: key)
    try context.native.call { blockciphers_set_tag_len($0, tagByteCount) }
    (nonceByteCount, self.tagByteCount) = (mode.nonceByteCount, tagByteCount)
  }

  /// Twelve random bytes. One key may seal about four billion messages with these.
  public static func randomNonce() -> Data {
    Data(randomByteCount: 12)
  }

  /// Encrypts a message under a random nonce.
  public func seal(
    _ message: some DataProtocol, authenticating associatedData: some DataProtocol = Data()
  ) throws -> SealedBox {
    try seal(message, nonce: Data(randomByteCount: nonceByteCount), authenticating: associatedData)
  }

  /// Encrypts a message. The nonce must never be used again with this key.
  public func seal(
    _ message: some DataProtocol, nonce: some DataProtocol,
    authenticating associatedData: some DataProtocol = Data()
  ) throws -> SealedBox {
    let sealed = try context.apply(encrypting: true, to: message, iv: nonce, aad: associatedData)
    return SealedBox(
      nonce: nonce, ciphertext: sealed.dropLast(tagByteCount), tag: sealed.suffix(tagByteCount))
  }

  /// Returns the message, or throws ``CipherError/authentication``.
  public func open(_ box: SealedBox, authenticating associatedData: some DataProtocol = Data())
    throws -> Data
  {
    guard box.tag.count == tagByteCount else { throw CipherError.tagLength }
    return try context.apply(
      encrypting: false, to: box.ciphertext + box.tag, iv: box.nonce, aad: associatedData)
  }

  /// Opens what ``SealedBox/combined`` gave, if its nonce has the mode's usual length.
  public func open(
    combined: some DataProtocol, authenticating associatedData: some DataProtocol = Data()
  ) throws -> Data {
    let box = try SealedBox(
      combined: combined, nonceByteCount: nonceByteCount, tagByteCount: tagByteCount)
    return try open(box, authenticating: associatedData)
  }

  /// Starts a GCM message in pieces. Its `finish()` returns the tag.
  public func encryptor(
    nonce: some DataProtocol, authenticating associatedData: some DataProtocol = Data()
  ) throws -> CipherStream {
    try context.stream(blockciphers_encryptor, iv: nonce, aad: associatedData)
  }

  /// Takes a GCM ciphertext and then its tag, in pieces. **Until `finish()` returns, the plaintext
  /// may be an attacker's.** Keep it where nothing acts on it.
  public func unverifiedDecryptor(
    nonce: some DataProtocol, authenticating associatedData: some DataProtocol = Data()
  ) throws -> CipherStream {
    try context.stream(blockciphers_unverified_decryptor, iv: nonce, aad: associatedData)
  }
}
