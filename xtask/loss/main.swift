// Swift's files, as `xtask/src/loss.rs` drives them.
import BlockCipherKit
import Foundation

let (input, output) = (URL(fileURLWithPath: "in"), URL(fileURLWithPath: "out"))
let secret = FileSecret(password: "word")
let goesOn: EncryptedFile.Progress = { _ in !FileManager.default.fileExists(atPath: "cancel") }
do {
  if CommandLine.arguments.last == "encrypt" {
    try EncryptedFile.encrypt(input, to: output, secret: secret, progress: goesOn)
  } else {
    try EncryptedFile.decrypt(input, to: output, secret: secret, progress: goesOn)
  }
} catch {
  FileHandle.standardError.write(Data("\(error): \(error.localizedDescription)".utf8))
  exit(1)
}
