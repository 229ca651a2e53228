import BlockCiphers
import Foundation

/// What opens an encrypted file: a password, a token, both, or a key. Its copies are wiped on
/// release.
public struct FileSecret: Sendable {
  private let password: CipherKey?
  private let token: CipherKey?
  private var isKey = false
  private var context = Data()

  /// A password gives the same key in either Unicode form. A token is 32 to 1,024 random bytes.
  public init(password: String? = nil, token: Data? = nil) {
    self.password = password.map { text in
      var text = text
      return text.withUTF8 { CipherKey(data: $0) }
    }
    self.token = token.map { CipherKey(data: $0) }
  }

  /// Takes 32 **random** bytes, and skips the slow derivation. Never make one from a password.
  public init(key: CipherKey) {
    (password, token, isKey) = (nil, key, true)
  }

  /// The same secret, for files that are tied to a context such as their name or their owner. That
  /// is authenticated and not stored, and a file opens only under the one that it was made with.
  public func withContext(_ context: some DataProtocol) -> FileSecret {
    var secret = self
    secret.context = Data(context)
    return secret
  }

  /// 64 random bytes. Nothing can recover a file whose token is lost.
  public static func randomToken() -> Data {
    Data(randomByteCount: 64)
  }

  func withPointer<R>(_ body: (UnsafePointer<blockciphers_file_secret>) -> R) -> R {
    func borrow(_ part: CipherKey?, _ use: (UnsafePointer<UInt8>?, Int) -> R) -> R {
      guard let part else { return use(nil, 0) }
      return part.withPointer(use)
    }
    return borrow(password) { password, passwordCount in
      borrow(token) { token, tokenCount in
        context.withPointer { context, contextCount in
          let secret = blockciphers_file_secret(
            password: password, password_len: passwordCount, token: token, token_len: tokenCount,
            is_key: isKey, context: context, context_len: contextCount)
          return withUnsafePointer(to: secret, body)
        }
      }
    }
  }
}
