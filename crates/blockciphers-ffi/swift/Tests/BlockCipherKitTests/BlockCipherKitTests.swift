import BlockCipherKit
import Foundation
import XCTest

private func hex(_ text: String) -> Data {
  let digits = text.compactMap(\.hexDigitValue)
  return Data(
    stride(from: 0, to: digits.count, by: 2).map { UInt8(digits[$0] * 16 + digits[$0 + 1]) })
}

private func expect(_ error: CipherError, line: UInt = #line, from call: () throws -> some Any) {
  XCTAssertThrowsError(try call(), line: line) {
    XCTAssertEqual($0 as? CipherError, error, line: line)
  }
}

/// The known answers are OpenSSL's and BouncyCastle's.
final class BlockCipherKitTests: XCTestCase {
  let key = CipherKey(data: Array(UInt8(0)..<16))
  let iv = Data((UInt8(0)..<16).reversed())
  let nonce = Data(UInt8(16)..<28)
  let header = Data("hdr".utf8)
  let message = Data("meter 0042 read 17.5 kWh at 06:00 UTC".utf8)

  func pump(_ stream: CipherStream, _ data: Data, every step: Int) throws -> Data {
    let pieces = stride(from: 0, to: data.count, by: step).map { data.dropFirst($0).prefix(step) }
    return try pieces.map(stream.update).reduce(Data(), +) + stream.finish()
  }

  func testModesWithATagGiveKnownAnswers() throws {
    let cases: [(Cipher, AuthenticatedCipher.Mode, String, String)] = [
      (.aes128, .gcm, "a94b77ca", "4107ece8dfb494aaedea4900"),
      (.aes128, .ccm, "4ed0cdc5", "3365fe5ef698228e"),
      (.seed, .ccm, "bbfeec10", "d9693121463b4420051ebaeed5a67b30"),
      (.aes128, .gcmSIV, "1d3111b7", "d8254df724604dcc2ab5c817c6d06f68"),
    ]
    for (cipher, mode, start, tag) in cases {
      let keyed = try AuthenticatedCipher(cipher, mode: mode, key: key, tagByteCount: tag.count / 2)
      let box = try keyed.seal(message, nonce: nonce, authenticating: header)
      XCTAssertEqual([box.ciphertext.prefix(4), box.tag], [hex(start), hex(tag)])
      XCTAssertEqual(try SealedBox(combined: box.combined, tagByteCount: tag.count / 2), box)
      XCTAssertEqual(try keyed.open(box, authenticating: header), message)
      expect(.authentication) { try keyed.open(box) }
    }
  }

  func testKeysAndNoncesAreRandom() throws {
    let fresh = CipherKey(for: .aes256)
    XCTAssertNotEqual(fresh.rawRepresentation, CipherKey(for: .aes256).rawRepresentation)
    let gcm = try AuthenticatedCipher(.aes256, key: CipherKey(data: fresh.rawRepresentation))
    XCTAssertNotEqual(try gcm.seal(message).nonce, try gcm.seal(message).nonce)
    XCTAssertEqual(try AuthenticatedCipher(.aes256, key: fresh).open(gcm.seal(Data())), Data())
  }

  func testEveryModeComesBackAndDiffersFromTheRest() throws {
    let streaming: [BlockCipher.Mode] = [
      .cbc(.pkcs7), .cbc(.iso7816), .cbcCTS, .cfb, .cfb8, .ofb, .ctr, .ctr32, .ctrLE,
    ]
    let (long, last) = (
      CipherKey(data: Array(UInt8(0)..<32)), Data(repeating: 0xfe, count: 12) + hex("ffffffff")
    )
    var seen = Set<Data>()
    for mode in streaming + [.xts, .adiantum, .hctr2] {
      let cipher = try BlockCipher(mode == .xts ? .aes128 : .aes256, mode: mode, key: long)
      let sealed = try cipher.encrypt(message, iv: last)
      XCTAssert(seen.insert(sealed).inserted)
      XCTAssertEqual(try cipher.decrypt(Array(sealed), iv: last), message)
      guard streaming.contains(mode) else {
        expect(.unsupported) { try cipher.encryptor(iv: last) }
        continue
      }
      for step in [1, 7, 16, 99] {
        XCTAssertEqual(try pump(cipher.encryptor(iv: last), message, every: step), sealed)
        XCTAssertEqual(try pump(cipher.decryptor(iv: last), sealed, every: step), message)
      }
    }
    let wrapped = try BlockCipher(.aes128, mode: .kw, key: key).encrypt(long.rawRepresentation)
    XCTAssertEqual(wrapped.prefix(8), hex("0e7808f506f2c3e7"))
    let wide = try BlockCipher(.rijndael(block: .bits256, key: .bits256), mode: .cfb8, key: long)
    XCTAssertEqual(try wide.encrypt(message, iv: long.rawRepresentation).prefix(4), hex("0f780066"))
  }

  func testGcmInPiecesChecksItsTag() throws {
    let gcm = try AuthenticatedCipher(.aes128, key: key)
    let sealed = try pump(gcm.encryptor(nonce: nonce, authenticating: header), message, every: 20)
    XCTAssertEqual(
      nonce + sealed, try gcm.seal(message, nonce: nonce, authenticating: header).combined)
    let opener = try gcm.unverifiedDecryptor(nonce: nonce, authenticating: header)
    XCTAssertEqual(try pump(opener, sealed, every: 5), message)
    expect(.finished) { try opener.update(message) }
    expect(.authentication) { try pump(gcm.unverifiedDecryptor(nonce: nonce), sealed, every: 5) }
  }

  func testCtrSeeks() throws {
    let stream = try BlockCipher(.aes128, mode: .ctr, key: key).decryptor(iv: iv)
    try stream.seek(to: 20)
    XCTAssertEqual(try stream.update(hex("5535372c4ed3e5cc790f3b6f8bffade8ad")), message.suffix(17))
  }

  func testABatchEqualsEachMessageAlone() throws {
    let cbc = try BlockCipher(.seed, mode: .cbc(.pkcs7), key: key)
    let batch = (0...37).map {
      (message: message.prefix($0), iv: Data(repeating: UInt8($0), count: 16))
    }
    XCTAssertEqual(
      try cbc.encrypt(batch: batch), try batch.map { try cbc.encrypt($0.message, iv: $0.iv) })
    XCTAssertEqual(try cbc.encrypt(batch: []), [])
    expect(.ivLength) {
      try cbc.encrypt(batch: [(message, nonce), (message, iv + nonce.prefix(4))])
    }
  }

  func testCmac() throws {
    let (cmac, tag) = (try CMAC(.seed, key: key), hex("e6ddf38e63a48fee22e518328d63bc28"))
    XCTAssertEqual(cmac.update(message.prefix(5)).update(message.dropFirst(5)).finish(), tag)
    expect(.tagLength) { try cmac.update(message).verify(tag.prefix(4)) }
    try cmac.update(message).verify(tag)
    expect(.authentication) { try cmac.update(header).verify(tag) }
  }

  func testMistakesAreThrown() throws {
    let cbc = try BlockCipher(.seed, mode: .cbc(.pkcs7), key: key)
    expect(.keyLength) { try BlockCipher(.aes256, mode: .ctr, key: key) }
    expect(.keyLength) { try CMAC(.seed, key: CipherKey(data: Data())) }
    expect(.equalKeys) { try BlockCipher(.seed, mode: .xts, key: CipherKey(data: iv + iv)) }
    expect(.tagLength) { try AuthenticatedCipher(.seed, key: key, tagByteCount: -1) }
    expect(.unsupported) { try AuthenticatedCipher(.seed, mode: .gcmSIV, key: key) }
    expect(.ivLength) { try cbc.encrypt(message) }
    expect(.dataLength) { try cbc.decrypt(message, iv: iv) }
    expect(.badPadding) { try cbc.decrypt(iv, iv: iv) }
    expect(.dataLength) { try SealedBox(combined: iv) }
    XCTAssertEqual(CipherError.keyLength.localizedDescription, "the key has the wrong length")
  }
}
