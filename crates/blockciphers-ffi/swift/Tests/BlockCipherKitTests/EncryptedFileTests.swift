import BlockCipherKit
import Foundation
import XCTest

private func counting(_ count: Int) -> Data { Data((0..<count).map { UInt8($0 % 251) }) }

/// `cargo xtask test-swift` puts the fixtures and a file from the command in `Exchange`, and then
/// gives the command the file that these tests leave there.
final class EncryptedFileTests: XCTestCase {
  let exchange = URL(fileURLWithPath: "Exchange")
  let folder = FileManager.default.temporaryDirectory.appendingPathComponent("\(UUID())")
  let secret = FileSecret(password: "pa\u{308}ssword", token: counting(64))
  var input: URL { folder.appendingPathComponent("in") }
  var output: URL { folder.appendingPathComponent("out") }

  override func setUpWithError() throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
  }

  override func tearDownWithError() throws {
    try FileManager.default.removeItem(at: folder)
  }

  func fixture(_ cipher: String) throws -> Data {
    try Data(contentsOf: exchange.appendingPathComponent("v1-\(cipher).enc"))
  }

  func testTheStoredFixturesOpenInPieces() throws {
    for cipher in [
      "aes-256", "aes-128", "seed", "rijndael192-k192", "aes-k512", "aes512-k512", "bmc-aes-128",
    ] {
      let file = try fixture(cipher)
      XCTAssertEqual(try FileHeader(file).cipher, cipher)
      let stream = try FileStream.decryptor(header: file.prefix(128), secret: secret)
      let plaintext = try stream.update(file[128..<200]) + stream.update(file[200...])
      XCTAssertEqual(try plaintext + stream.finish(), counting(1100))
    }
  }

  func testAFileUnderAKeyNeedsItsContextAndSeeks() throws {
    let key = FileSecret(key: CipherKey(data: counting(32)))
    let (secret, data) = (key.withContext([1, 2]), counting(2_500_000))
    try data.write(to: input)
    try EncryptedFile.encrypt(input, to: output, secret: secret)
    XCTAssertThrowsError(try EncryptedFileReader(output, secret: key))
    let reader = try EncryptedFileReader(output, secret: secret)
    for offset in [2_400_000, 3, 50, 1_048_570, 2_499_990, 9_000_000, 0] {
      let part = try reader.read(at: UInt64(offset), count: 99)
      XCTAssertEqual(part, data.dropFirst(offset).prefix(99))
    }
    XCTAssertEqual(try reader.length(), 2_500_000)
    try Data(contentsOf: output).dropLast().write(to: input)
    let cut = try EncryptedFileReader(input, secret: secret)
    XCTAssertThrowsError(try cut.length())
    XCTAssertEqual(try cut.read(at: 0, count: 9), counting(9))
  }

  func testFilesGoBothWaysWithTheCommand() throws {
    var seen: [UInt64] = []
    let theirs = exchange.appendingPathComponent("command.enc")
    let cost = try EncryptedFile.decrypt(theirs, to: output, secret: secret) {
      seen.append($0)
      return true
    }
    XCTAssertEqual(try Data(contentsOf: output), counting(2_500_000))
    XCTAssertEqual([cost.cipher, cost.mode, "\(cost.bytes)"], ["aes-256", "gcm", "2500000"])
    XCTAssertEqual(seen.last, 2_500_000 + 128 + 3 * 16)
    XCTAssertThrowsError(try EncryptedFile.decrypt(theirs, to: output, secret: secret))
    let ours = exchange.appendingPathComponent("swift.enc")
    try EncryptedFile.encrypt(output, to: ours, secret: secret, cipher: .unvetted(.bmcAES128))
  }

  func testEachFailureHasItsErrorAndLeavesNothing() throws {
    let good = try fixture("aes-256")
    var damaged = good
    damaged[500] ^= 1
    let cases: [(Data, FileSecret, UInt32, CipherError)] = [
      (good, FileSecret(password: "wrong", token: counting(64)), .max, .wrongSecret),
      (good, FileSecret(password: ""), .max, .badSecret),
      (good, secret, 1, .tooMuchMemory),
      (damaged, secret, .max, .damaged),
      (good.dropLast(), secret, .max, .damagedOrCutShort),
      (good.prefix(128), secret, .max, .cutShort),
      (counting(500), secret, .max, .notEncrypted),
    ]
    for (file, secret, limit, expected) in cases {
      try file.write(to: input)
      XCTAssertThrowsError(
        try EncryptedFile.decrypt(input, to: output, secret: secret, maxMemoryKiB: limit)
      ) {
        XCTAssertEqual($0 as? CipherError, expected)
      }
    }
    XCTAssertThrowsError(
      try EncryptedFile.encrypt(input, to: output, secret: secret) { _ in false }
    ) {
      XCTAssert($0 is EncryptedFile.CancelledError)
    }
    XCTAssertEqual(try FileManager.default.contentsOfDirectory(atPath: folder.path), ["in"])
  }

  func testEveryResearchCipherIsTheLibrarys() throws {
    for research in ResearchCipher.allCases {
      let cipher = Cipher.unvetted(research)
      let ecb = try BlockCipher(cipher, mode: .ecb(.pkcs7), key: CipherKey(for: cipher))
      XCTAssertEqual(try ecb.encrypt(Data()).count, cipher.blockByteCount)
      let refusal = Result { try FileStream.encryptor(secret: secret, cipher: cipher) }
      XCTAssertEqual((try? refusal.get()) == nil, research.isBroken)
    }
  }
}
