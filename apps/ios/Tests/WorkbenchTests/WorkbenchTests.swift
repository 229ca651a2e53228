import BlockCipherKit
import Foundation
import Workbench
import XCTest

final class WorkbenchTests: XCTestCase {
  let folder = FileManager.default.temporaryDirectory.appendingPathComponent("\(UUID())")
  let data = Data((0..<3_000_000).map { UInt8($0 % 251) })

  override func tearDownWithError() throws {
    try FileManager.default.removeItem(at: folder)
  }

  @MainActor func bench() throws -> Workbench {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
    let bench = Workbench(documents: folder, scratch: folder)
    bench.state.inputs.file = try write("photo", data)
    (bench.state.inputs.password, bench.state.inputs.passwordAgain) = ("café", "café")
    return bench
  }

  func write(_ name: String, _ contents: Data) throws -> URL {
    let url = folder.appendingPathComponent(name)
    try contents.write(to: url)
    return url
  }

  /// The log stays in `Exchange`, where `cargo xtask test-swift` gives it to `costbench report`.
  func testARoundTripAndAWrongPassword() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      await bench.loadToken(from: try write("token", FileSecret.randomToken()))
      await bench.encrypt()
      await bench.saveResult(in: folder)
      bench.state.inputs.file = folder.appendingPathComponent("photo.enc")
      await bench.decrypt()
      XCTAssertEqual(bench.state.result?.lastPathComponent, "photo")
      XCTAssertEqual(try Data(contentsOf: XCTUnwrap(bench.state.result)), data)
      XCTAssertEqual(bench.state.runs.map(\.op), ["decrypt", "encrypt"])
      try Data(contentsOf: bench.log.url).write(
        to: URL(fileURLWithPath: "../BlockCipherKit/Exchange/runs.jsonl"))

      bench.state.inputs.token = nil
      await bench.decrypt()
      XCTAssertEqual(bench.state.status, CipherError.wrongSecret.description)
      XCTAssertNil(bench.state.result)
    }.value
  }

  func testABrokenCipherNeedsAConfirmationAndAPasswordItsRepetition() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      bench.state.inputs.cipher = try XCTUnwrap(CipherChoice.all.first(where: \.isBroken))
      await bench.encrypt()
      XCTAssert(bench.state.needsConfirmation && bench.state.result == nil)
      await bench.encrypt(isConfirmed: true)
      XCTAssertEqual(bench.state.runs.map(\.cipher), ["aes512-k128"])
      bench.state.inputs.passwordAgain = "cafe"
      await bench.encrypt(isConfirmed: true)
      XCTAssertEqual(bench.state.status, "The two passwords differ.")
    }.value
  }

  func testNothingIsWrittenOver() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      await bench.makeToken(in: folder)
      let token = try XCTUnwrap(bench.state.inputs.token)
      await bench.makeToken(in: folder)
      XCTAssert(bench.state.status.contains("exists already") && bench.state.inputs.token == token)
      XCTAssertEqual(try Data(contentsOf: folder.appendingPathComponent("key.token")), token)
      let other = try write("photo.enc", token)
      await bench.encrypt()
      await bench.saveResult(in: folder)
      XCTAssert(bench.state.status.contains("exists already") && bench.state.result != nil)
      XCTAssertEqual(try Data(contentsOf: other), token)

      bench.state.inputs.file = other
      await bench.encrypt()
      XCTAssertEqual(bench.state.status, "A file cannot be its own token.")
    }.value
  }

  func testAResultOutlivesNeitherItsInputsNorTheScreen() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      let endings: [@MainActor () -> Void] = [
        { bench.state.inputs.token = FileSecret.randomToken() },
        { bench.state.inputs.cipher = CipherChoice.all[0] },
        { _ = Workbench(documents: self.folder, scratch: self.folder) },
        { bench.leave() },
      ]
      for end in endings {
        await bench.encrypt()
        let result = try XCTUnwrap(bench.state.result)
        end()
        XCTAssertFalse(FileManager.default.fileExists(atPath: result.path))
      }
      XCTAssert(bench.state.result == nil && bench.state.inputs.password.isEmpty)
    }.value
  }

  func testBothKindsOfJobCanBeCancelled() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      @MainActor func cancelling(_ job: @escaping @MainActor () async -> Void) async {
        let running = Task { await job() }
        while bench.state.progress == nil { await Task.yield() }
        bench.cancel()
        await running.value
      }
      await cancelling { await bench.encrypt() }
      XCTAssertEqual(bench.state.status, "cancelled")
      XCTAssertNil(bench.state.result)
      await cancelling { await bench.measure(.allPapers, on: .big) }
      XCTAssert(bench.state.status.contains("interrupted"), bench.state.status)
    }.value
  }

  func testAMeasurementGivesAPageAndARecord() async throws {
    try await Task { @MainActor in
      let bench = try bench()
      await bench.measure(.recommend, on: .little)
      XCTAssert(try XCTUnwrap(bench.state.report).contains("Disk sectors"))
      XCTAssert(
        try String(contentsOf: XCTUnwrap(bench.state.record), encoding: .utf8).contains("median_ns")
      )
    }.value
  }
}
