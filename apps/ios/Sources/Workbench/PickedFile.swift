import Foundation

/// What the system's picker returns lies outside the app, and may be in the cloud.
extension URL {
  /// Asks for access, and waits until the file is fetched and nobody is writing it.
  func reading<T>(_ work: (URL) throws -> T) throws -> T {
    try coordinated(writes: false, work)
  }

  /// Copies a file into this folder, whole or not at all, and never over another.
  func receive(_ file: URL) throws {
    try coordinated(writes: true) { folder in
      let (files, name) = (FileManager.default, file.lastPathComponent)
      let (draft, copy) = (
        folder.appendingPathComponent(".workbench-\(UUID())"), folder.appendingPathComponent(name)
      )
      guard (try? files.attributesOfItem(atPath: copy.path)) == nil else {
        throw Refusal("\(name) exists already, and was left as it is. Choose another folder.")
      }
      defer { try? files.removeItem(at: draft) }
      try files.copyItem(at: file, to: draft)
      try FileHandle(forWritingTo: draft).synchronize()
      try files.moveItem(at: draft, to: copy)
    }
  }

  /// The first bytes, or all of a shorter file.
  func start(_ count: Int) throws -> Data {
    try reading { try FileHandle(forReadingFrom: $0).read(upToCount: count) ?? Data() }
  }

  func makeEmpty() throws {
    try? FileManager.default.removeItem(at: self)
    try FileManager.default.createDirectory(at: self, withIntermediateDirectories: true)
  }

  private func coordinated<T>(writes: Bool, _ work: (URL) throws -> T) throws -> T {
    #if canImport(Darwin)
      let isScoped = startAccessingSecurityScopedResource()
      defer { if isScoped { stopAccessingSecurityScopedResource() } }
      var result: Result<T, Error>?
      var failure: NSError?
      if writes {
        NSFileCoordinator().coordinate(writingItemAt: self, options: [], error: &failure) { url in
          result = Result { try work(url) }
        }
      } else {
        NSFileCoordinator().coordinate(readingItemAt: self, options: [], error: &failure) { url in
          result = Result { try work(url) }
        }
      }
      guard let result else { throw (failure as Error?) ?? CocoaError(.fileReadUnknown) }
      return try result.get()
    #else
      return try work(self)
    #endif
  }
}

/// A failure whose words are meant for the user.
struct Refusal: LocalizedError {
  let errorDescription: String?

  init(_ words: String) {
    errorDescription = words
  }
}
