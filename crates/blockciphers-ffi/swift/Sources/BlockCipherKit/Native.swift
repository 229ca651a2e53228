import BlockCiphers
import Foundation

/// A C object at a fixed address, which is wiped when it is released.
final class Native<Object> {
  private let pointer = UnsafeMutablePointer<Object>.allocate(capacity: 1)

  init(_ start: (UnsafeMutablePointer<Object>) -> blockciphers_status) throws {
    try call(start)
  }

  deinit {
    blockciphers_erase(pointer, MemoryLayout<Object>.size)
    pointer.deallocate()
  }

  func with<R>(_ function: (UnsafeMutablePointer<Object>) -> R) -> R {
    withExtendedLifetime(self) { function(pointer) }
  }

  func call(_ function: (UnsafeMutablePointer<Object>) -> blockciphers_status) throws {
    try check(with(function))
  }

  typealias Writer = (
    UnsafeMutablePointer<Object>, UnsafeMutablePointer<UInt8>?, Int, UnsafeMutablePointer<Int>
  ) -> blockciphers_status

  /// Returns what a function writes, given an output, its capacity, and a place for its length.
  func output(atMost capacity: Int, of function: Writer) throws -> Data {
    var (result, count) = (Data(count: capacity), 0)
    try result.withUnsafeMutableBytes { output in
      let start = output.bindMemory(to: UInt8.self).baseAddress
      try call { function($0, start, capacity, &count) }
    }
    result.count = count
    return result
  }
}

extension DataProtocol {
  func withBytes<R>(_ body: (UnsafePointer<UInt8>?, Int) throws -> R) rethrows -> R {
    if regions.count == 1, let only = regions.first { return try only.withPointer(body) }
    return try Data(self).withPointer(body)
  }
}

extension ContiguousBytes {
  func withPointer<R>(_ body: (UnsafePointer<UInt8>?, Int) throws -> R) rethrows -> R {
    try withUnsafeBytes { try body($0.bindMemory(to: UInt8.self).baseAddress, $0.count) }
  }
}

extension Data {
  init(randomByteCount count: Int) {
    self.init((0..<count).map { _ in UInt8.random(in: 0...255) })
  }
}
