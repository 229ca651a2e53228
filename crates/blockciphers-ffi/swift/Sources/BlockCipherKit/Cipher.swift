/// A block cipher, with its key length.
public struct Cipher: Hashable, Sendable {
  /// As `costbench list` gives it.
  public let name: String
  public let blockByteCount: Int
  public let keyByteCount: Int

  public static let aes128 = Cipher(name: "aes-128", blockByteCount: 16, keyByteCount: 16)
  public static let aes192 = Cipher(name: "aes-192", blockByteCount: 16, keyByteCount: 24)
  public static let aes256 = Cipher(name: "aes-256", blockByteCount: 16, keyByteCount: 32)
  public static let seed = Cipher(name: "seed", blockByteCount: 16, keyByteCount: 16)

  /// A length that Rijndael's blocks and keys may have.
  public enum Size: Int, Sendable {
    case bits128 = 128
    case bits192 = 192
    case bits256 = 256
  }

  /// Rijndael, which with 128-bit blocks is AES.
  public static func rijndael(block: Size, key: Size) -> Cipher {
    let prefix = block == .bits128 ? "aes-" : "rijndael\(block.rawValue)-k"
    return Cipher(
      name: "\(prefix)\(key.rawValue)", blockByteCount: block.rawValue / 8,
      keyByteCount: key.rawValue / 8)
  }
}

/// How the last block is filled.
public enum Padding: String, Sendable {
  case pkcs7, iso7816, x923, iso10126, zero, none
}
