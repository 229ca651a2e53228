import Costbench
import Foundation

/// What a background job and the main thread share: progress one way, and cancelling the other.
final class Job: @unchecked Sendable {
  private let lock = NSLock()
  private var isCancelled = false
  private var percent = -1
  private let onProgress: @Sendable (Double) -> Void

  init(onProgress: @escaping @Sendable (Double) -> Void) {
    self.onProgress = onProgress
  }

  func cancel() {
    lock.withLock { isCancelled = true }
  }

  /// Returns whether to go on.
  func report(_ fraction: Double) -> Bool {
    lock.withLock {
      if Int(100 * fraction) != percent {
        percent = Int(100 * fraction)
        onProgress(fraction)
      }
      return !isCancelled
    }
  }

  /// Returns costbench's exit status and its messages.
  func costbench(_ arguments: [String]) -> (status: Int32, messages: String) {
    let copies = arguments.map { strdup($0) }
    var (report, messages): (UnsafeMutablePointer<CChar>?, UnsafeMutablePointer<CChar>?)
    defer { for text in copies + [report, messages] { free(text) } }
    let observer: costbench_observer = { job, fraction in
      job.map { Unmanaged<Job>.fromOpaque($0).takeUnretainedValue().report(fraction) } ?? false
    }
    let status = withExtendedLifetime(self) {
      costbench_run_observed(
        Int32(copies.count), copies.map { UnsafePointer($0) }, observer,
        Unmanaged.passUnretained(self).toOpaque(), &report, &messages)
    }
    return (status, messages.map { String(cString: $0) } ?? "")
  }
}
