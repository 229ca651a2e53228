import BlockCipherKit

/// A cipher as the app offers it.
public struct CipherChoice: Hashable, Identifiable, Sendable {
  public let cipher: Cipher
  public let research: ResearchCipher?

  public var id: String { cipher.name }
  public var blockBits: Int { 8 * cipher.blockByteCount }
  public var isBroken: Bool { research?.isBroken == true }
  public var title: String {
    let mark = isBroken ? " (broken)" : research == nil ? "" : " (research)"
    return "\(8 * cipher.keyByteCount)-bit key: \(cipher.name)\(mark)"
  }

  public static let standard = CipherChoice(cipher: .aes256, research: nil)

  public static let all: [CipherChoice] = {
    let sizes: [Cipher.Size] = [.bits128, .bits192, .bits256]
    let rijndael = sizes.flatMap { block in sizes.map { Cipher.rijndael(block: block, key: $0) } }
    return (rijndael + [.seed]).map { CipherChoice(cipher: $0, research: nil) }
      + ResearchCipher.allCases.map { CipherChoice(cipher: .unvetted($0), research: $0) }
  }()
}
