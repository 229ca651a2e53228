import BlockCiphers
import Foundation

/// A secret key. Its bytes are wiped when the last copy is released.
public struct CipherKey: ContiguousBytes, Sendable {
  /// Never changed once it is made.
  private final class Storage: @unchecked Sendable {
    let bytes: UnsafeMutableRawBufferPointer

    init(count: Int) {
      bytes = .allocate(byteCount: count, alignment: 1)
    }

    deinit {
      blockciphers_erase(bytes.baseAddress, bytes.count)
      bytes.deallocate()
    }
  }

  private let storage: Storage

  /// A new random key for a cipher.
  public init(for cipher: Cipher) {
    storage = Storage(count: cipher.keyByteCount)
    for index in storage.bytes.indices { storage.bytes[index] = .random(in: 0...255) }
  }

  /// Copies a key from `Data`, an array, or CryptoKit's `SymmetricKey`.
  public init(data: some ContiguousBytes) {
    storage = data.withUnsafeBytes { bytes in
      let storage = Storage(count: bytes.count)
      storage.bytes.copyMemory(from: bytes)
      return storage
    }
  }

  /// The key's bytes, to put in the keychain. This copy is not wiped.
  public var rawRepresentation: Data { withUnsafeBytes { Data($0) } }

  public func withUnsafeBytes<R>(_ body: (UnsafeRawBufferPointer) throws -> R) rethrows -> R {
    try withExtendedLifetime(storage) { try body(UnsafeRawBufferPointer(storage.bytes)) }
  }
}
