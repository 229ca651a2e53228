// Swift's package, as `xtask/src/languages` drives it.
import BlockCipherKit
import Foundation

let (input, output) = (URL(fileURLWithPath: "in"), URL(fileURLWithPath: "out"))
let secret = FileSecret(password: "word")
let goesOn: EncryptedFile.Progress = { _ in !FileManager.default.fileExists(atPath: "cancel") }
do {
  let cipher = try AuthenticatedCipher(.aes256, mode: .xaesGCM, key: CipherKey(data: Data(0..<32)))
  let field = Data("field".utf8)
  switch CommandLine.arguments.last {
  case "encrypt": try EncryptedFile.encrypt(input, to: output, secret: secret, progress: goesOn)
  case "decrypt": try EncryptedFile.decrypt(input, to: output, secret: secret, progress: goesOn)
  case "seal": try cipher.seal(Data(contentsOf: input), authenticating: field).combined.write(to: output)
  default: try cipher.open(combined: Data(contentsOf: input), authenticating: field).write(to: output)
  }
} catch {
  FileHandle.standardError.write(Data("\(error): \(error.localizedDescription)".utf8))
  exit(1)
}
