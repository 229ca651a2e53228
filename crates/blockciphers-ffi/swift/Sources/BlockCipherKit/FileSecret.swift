import BlockCiphers
import Foundation

/// What opens an encrypted file: a password, a token or both. Its copies are wiped on release.
public struct FileSecret: Sendable {
  private let password: CipherKey?
  private let token: CipherKey?

  /// A password gives the same key in either Unicode form. A token is 32 to 1,024 random bytes.
  public init(password: String? = nil, token: Data? = nil) {
    self.password = password.map { text in
      var text = text
      return text.withUTF8 { CipherKey(data: $0) }
    }
    self.token = token.map { CipherKey(data: $0) }
  }

  /// 64 random bytes. Nothing can recover a file whose token is lost.
  public static func randomToken() -> Data {
    Data((0..<64).map { _ in UInt8.random(in: 0...255) })
  }

  func withPointer<R>(_ body: (UnsafePointer<blockciphers_file_secret>) -> R) -> R {
    func borrow(_ part: CipherKey?, _ use: (UnsafePointer<UInt8>?, Int) -> R) -> R {
      guard let part else { return use(nil, 0) }
      return part.withPointer(use)
    }
    return borrow(password) { password, passwordCount in
      borrow(token) { token, tokenCount in
        let secret = blockciphers_file_secret(
          password: password, password_len: passwordCount, token: token, token_len: tokenCount)
        return withUnsafePointer(to: secret, body)
      }
    }
  }
}
