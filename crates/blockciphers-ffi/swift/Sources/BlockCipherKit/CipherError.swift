import BlockCiphers
import Foundation

/// Why a call was refused.
public struct CipherError: LocalizedError, Hashable, CustomStringConvertible {
  private let code: UInt32

  init(_ status: blockciphers_status) {
    code = status.rawValue
  }

  public static let authentication = CipherError(BLOCKCIPHERS_STATUS_AUTHENTICATION)
  public static let badPadding = CipherError(BLOCKCIPHERS_STATUS_BAD_PADDING)
  public static let dataLength = CipherError(BLOCKCIPHERS_STATUS_DATA_LENGTH)
  /// The two halves of an XTS key are the same.
  public static let equalKeys = CipherError(BLOCKCIPHERS_STATUS_EQUAL_KEYS)
  /// The stream has already ended.
  public static let finished = CipherError(BLOCKCIPHERS_STATUS_BAD_CONTEXT)
  public static let ivLength = CipherError(BLOCKCIPHERS_STATUS_IV_LENGTH)
  public static let keyLength = CipherError(BLOCKCIPHERS_STATUS_KEY_LENGTH)
  public static let tagLength = CipherError(BLOCKCIPHERS_STATUS_TAG_LENGTH)
  /// The mode does not take this cipher, or cannot do this.
  public static let unsupported = CipherError(BLOCKCIPHERS_STATUS_UNSUPPORTED)

  /// A file's password is empty, or its token is not 32 to 1,024 random bytes.
  public static let badSecret = CipherError(BLOCKCIPHERS_STATUS_BAD_SECRET)
  /// The password or the token is wrong, or the file needs one that was not given.
  public static let wrongSecret = CipherError(BLOCKCIPHERS_STATUS_WRONG_SECRET)
  public static let notEncrypted = CipherError(BLOCKCIPHERS_STATUS_NOT_ENCRYPTED)
  public static let newerFormat = CipherError(BLOCKCIPHERS_STATUS_NEWER_FORMAT)
  public static let damaged = CipherError(BLOCKCIPHERS_STATUS_DAMAGED)
  public static let cutShort = CipherError(BLOCKCIPHERS_STATUS_CUT_SHORT)
  /// The last segment fails. A cut inside it and damage to it look the same.
  public static let damagedOrCutShort = CipherError(BLOCKCIPHERS_STATUS_DAMAGED_OR_CUT_SHORT)
  /// Something wrote to the input file while it was being read.
  public static let inputChanged = CipherError(BLOCKCIPHERS_STATUS_INPUT_CHANGED)
  public static let tooMuchMemory = CipherError(BLOCKCIPHERS_STATUS_TOO_MUCH_MEMORY)
  public static let outOfMemory = CipherError(BLOCKCIPHERS_STATUS_OUT_OF_MEMORY)
  public static let insecureCipher = CipherError(BLOCKCIPHERS_STATUS_INSECURE_CIPHER)

  public var description: String { String(cString: blockciphers_message(Int32(code))) }
  public var errorDescription: String? { description }
}

func check(_ status: blockciphers_status) throws {
  if status != BLOCKCIPHERS_STATUS_OK { throw CipherError(status) }
}
