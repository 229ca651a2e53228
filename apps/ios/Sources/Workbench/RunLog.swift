import BlockCipherKit
import Foundation

/// What each file cost, as a log that `costbench report` reads: one record on each line.
public struct RunLog: Sendable {
  public struct Run: Codable, Hashable, Sendable {
    let implementation, experiment, mode, backend: String
    public let op, cipher: String
    public let bytes, medianNs, cpuNs: UInt64

    public var summary: String {
      let figures = String(
        format: "%.3f s, CPU %.3f s, %.1f MB/s", Double(medianNs) / 1e9, Double(cpuNs) / 1e9,
        1e3 * Double(bytes) / Double(medianNs))
      return "\(op) \(bytes) bytes with \(cipher): \(figures)"
    }
  }

  private struct Record: Codable {
    let schema: Int
    let date: String
    let machine: [String: String]
    let measurements: [Run]
  }

  public let url: URL

  /// Newest first. A line that a crash cut short is left out.
  public func runs() -> [Run] {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    let lines = ((try? Data(contentsOf: url)) ?? Data()).split(separator: UInt8(ascii: "\n"))
    return lines.reversed().flatMap {
      (try? decoder.decode(Record.self, from: $0))?.measurements ?? []
    }
  }

  func append(_ cost: FileCost, op: String) throws {
    let run = Run(
      implementation: "blockciphers", experiment: "file", mode: cost.mode, backend: cost.backend,
      op: op, cipher: cost.cipher, bytes: cost.bytes, medianNs: cost.nanoseconds,
      cpuNs: cost.cpuNanoseconds)
    var system = utsname()
    uname(&system)
    let model = withUnsafeBytes(of: system.machine) {
      String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self)
    }
    let record = Record(
      schema: 1, date: ISO8601DateFormatter().string(from: Date()),
      machine: ["cpu": model, "system": ProcessInfo.processInfo.operatingSystemVersionString],
      measurements: [run])
    let encoder = JSONEncoder()
    encoder.keyEncodingStrategy = .convertToSnakeCase
    let earlier =
      FileManager.default.fileExists(atPath: url.path) ? try Data(contentsOf: url) : Data()
    try (earlier + encoder.encode(record) + Data("\n".utf8)).write(to: url, options: .atomic)
  }
}
