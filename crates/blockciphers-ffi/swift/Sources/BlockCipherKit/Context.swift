import BlockCiphers
import Foundation

/// A keyed cipher and mode. The library lets any number of threads share one.
struct Context: @unchecked Sendable {
  let native: Native<blockciphers_context>

  init(_ cipher: Cipher, mode: String, padding: Padding, key: CipherKey) throws {
    native = try Native { context in
      key.withPointer {
        blockciphers_init(context, cipher.name, mode, padding.rawValue, nil, $0, $1)
      }
    }
  }

  func apply(
    encrypting: Bool, to data: some DataProtocol, iv: some DataProtocol, aad: some DataProtocol
  ) throws -> Data {
    let function = encrypting ? blockciphers_encrypt : blockciphers_decrypt
    return try native.output(atMost: data.count + 64) { context, output, capacity, written in
      iv.withBytes { iv, ivCount in
        aad.withBytes { aad, aadCount in
          data.withBytes {
            function(context, iv, ivCount, aad, aadCount, $0, $1, output, capacity, written)
          }
        }
      }
    }
  }

  typealias Start = (
    UnsafeMutablePointer<blockciphers_stream>?, UnsafePointer<blockciphers_context>?,
    UnsafePointer<UInt8>?, Int
  ) -> blockciphers_status

  func stream(_ start: Start, iv: some DataProtocol, aad: some DataProtocol) throws -> CipherStream
  {
    let stream = try Native<blockciphers_stream> { stream in
      native.with { context in iv.withBytes { start(stream, context, $0, $1) } }
    }
    try stream.call { stream in aad.withBytes { blockciphers_stream_associate(stream, $0, $1) } }
    return CipherStream(stream)
  }
}
