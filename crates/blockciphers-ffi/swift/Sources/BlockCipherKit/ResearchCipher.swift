/// Designs from research papers. **None may protect data**: nobody has vetted them, and known
/// attacks break some.
public enum ResearchCipher: String, CaseIterable, Sendable {
  case aesKey512 = "aes-k512"
  case aesKey1024 = "aes-k1024"
  case aes512Key128 = "aes512-k128"
  case aes512Key192 = "aes512-k192"
  case aes512Key256 = "aes512-k256"
  case aes512Key512 = "aes512-k512"
  case aes512Key1024 = "aes512-k1024"
  case bmcAES128 = "bmc-aes-128"
  case bmcAES192 = "bmc-aes-192"
  case bmcAES256 = "bmc-aes-256"
  case bmc192Key128 = "bmc192-k128"
  case bmc192Key192 = "bmc192-k192"
  case bmc192Key256 = "bmc192-k256"
  case bmc256Key128 = "bmc256-k128"
  case bmc256Key192 = "bmc256-k192"
  case bmc256Key256 = "bmc256-k256"

  /// Whether known attacks recover its key.
  public var isBroken: Bool { [.aes512Key128, .aes512Key192, .aes512Key256].contains(self) }
}

extension Cipher {
  /// A cipher to study, and not to rely on.
  public static func unvetted(_ research: ResearchCipher) -> Cipher {
    // A name ends in its key's bits, after its block's if those are not 128.
    let bits = research.rawValue.split { !$0.isNumber }.compactMap { Int($0) }
    return Cipher(
      name: research.rawValue, blockByteCount: bits.count == 2 ? bits[0] / 8 : 16,
      keyByteCount: bits[bits.count - 1] / 8)
  }
}
