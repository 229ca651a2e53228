import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.DecryptingInputStream;
import blockciphers.EncryptedFileException;
import blockciphers.EncryptedFileException.Reason;
import blockciphers.EncryptedFiles;
import blockciphers.EncryptingOutputStream;
import blockciphers.FileCost;
import blockciphers.FileHeader;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Encrypted files, against the command and the stored fixtures. */
public class EncryptedFilesTest {
  private static final FileOptions DEFAULT = FileOptions.DEFAULT;
  private static final int SEGMENT = 1 << 20;
  private static final byte[] TOKEN = noise(64);
  private static final byte[] DATA = noise(2 * SEGMENT + 1000);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final FileSecret secret = FileSecret.token(TOKEN);

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  private static byte[] counting(int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (i % 251);
    }
    return bytes;
  }

  private File write(String name, byte[] bytes) throws IOException {
    return Files.write(file(name).toPath(), bytes).toFile();
  }

  private File file(String name) {
    return new File(folder.getRoot(), name);
  }

  private byte[] encrypt(byte[] data) throws IOException {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    EncryptedFiles.encrypt(new ByteArrayInputStream(data), output, secret, DEFAULT);
    return output.toByteArray();
  }

  /** Also checks that nothing is left behind. */
  private Reason failure(byte[] encrypted, FileSecret key, FileOptions options) throws IOException {
    File input = write("in", encrypted);
    EncryptedFileException failure =
        assertThrows(
            EncryptedFileException.class,
            () -> EncryptedFiles.decrypt(input, file("out"), key, options));
    assertArrayEquals(new String[] {"in"}, folder.getRoot().list());
    return failure.reason;
  }

  private void costbench(String line) throws Exception {
    List<String> words = new ArrayList<>(Arrays.asList(line.split(" ")));
    words.add(0, System.getProperty("costbench"));
    ProcessBuilder command = new ProcessBuilder(words).directory(folder.getRoot());
    assertEquals(0, command.redirectError(ProcessBuilder.Redirect.DISCARD).start().waitFor());
  }

  @Test
  public void filesGoBothWaysWithTheCommand() throws Exception {
    write("token", TOKEN);
    write("password", "caf\u00e9\n".getBytes("UTF-8"));
    FileSecret decomposed = FileSecret.passwordAndToken("cafe\u0301", TOKEN);
    FileOptions seed = DEFAULT.cipher("seed");
    FileCost cost = EncryptedFiles.encrypt(write("data", DATA), file("ours"), decomposed, seed);
    assertEquals("seed ctr " + DATA.length, cost.cipher + " " + cost.mode + " " + cost.bytes);
    assertTrue(cost.cpuNanos > 0 && cost.derivationCpuNanos > 0 && !cost.backend.isEmpty());
    costbench("decrypt ours -o back --token token --password-file password");
    costbench("encrypt back -o theirs --token token --password-file password");
    cost = EncryptedFiles.decrypt(file("theirs"), file("again"), decomposed, seed);
    assertEquals("gcm", cost.mode);
    assertArrayEquals(DATA, Files.readAllBytes(file("again").toPath()));
    assertThrows(
        IOException.class,
        () -> EncryptedFiles.decrypt(file("theirs"), file("token"), decomposed, DEFAULT));
    assertArrayEquals(TOKEN, Files.readAllBytes(file("token").toPath()));
  }

  @Test
  public void theStoredFixturesOpen() throws IOException {
    File[] fixtures = new File("crates/blockciphers-file/tests/fixtures").listFiles();
    assertEquals(7, fixtures.length);
    for (File fixture : fixtures) {
      byte[] bytes = Files.readAllBytes(fixture.toPath());
      FileHeader header = FileHeader.read(new ByteArrayInputStream(bytes));
      assertEquals("v1-" + header.cipher + ".enc", fixture.getName());
      assertTrue(header.needsPassword && header.needsToken);
      FileSecret both = FileSecret.passwordAndToken("p\u00e4ssword", counting(64));
      InputStream input = new DecryptingInputStream(new ByteArrayInputStream(bytes), both, DEFAULT);
      assertArrayEquals(counting(1100), input.readAllBytes());
    }
  }

  @Test
  public void eachFailureHasItsReasonAndLeavesNothing() throws IOException {
    byte[] good = encrypt(DATA);
    assertEquals(Reason.WRONG_SECRET, failure(good, FileSecret.token(noise(65)), DEFAULT));
    assertEquals(Reason.WRONG_SECRET, failure(good, FileSecret.password("word"), DEFAULT));
    assertEquals(Reason.TOO_MUCH_MEMORY, failure(good, secret, DEFAULT.maxMemoryKib(64 << 10)));
    assertEquals(Reason.NOT_ENCRYPTED, failure(DATA, secret, DEFAULT));
    assertEquals(Reason.CANCELLED, failure(good, secret, DEFAULT.listener(n -> n < SEGMENT * 1.5)));
    for (int length : new int[] {100, 128, 128 + SEGMENT + 16}) {
      assertEquals(Reason.CUT_SHORT, failure(Arrays.copyOf(good, length), secret, DEFAULT));
    }
    byte[] small = encrypt(noise(900_000));
    small[200] ^= 1;
    for (byte[] either : List.of(small, Arrays.copyOf(good, SEGMENT + 5000))) {
      assertEquals(Reason.DAMAGED_OR_CUT_SHORT, failure(either, secret, DEFAULT));
    }
    for (int offset : new int[] {50, SEGMENT + 5000}) {
      byte[] damaged = good.clone();
      damaged[offset] ^= 1;
      assertEquals(Reason.DAMAGED, failure(damaged, secret, DEFAULT));
    }
  }

  @Test
  public void streamsTakeAnyPiecesAndReportProgress() throws IOException {
    for (int length : new int[] {0, 1, SEGMENT}) {
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      long[] seen = new long[1];
      FileOptions options = DEFAULT.listener(bytes -> (seen[0] = bytes) >= 0);
      try (var output = new EncryptingOutputStream(file, secret, options)) {
        output.write(DATA, 0, Math.max(0, length - 1));
        output.flush();
        if (length > 0) {
          output.write(DATA[length - 1]);
        }
        output.finish();
      }
      assertEquals(length, seen[0]);
      InputStream stored = new ByteArrayInputStream(file.toByteArray());
      try (InputStream input = new DecryptingInputStream(stored, secret, options)) {
        assertEquals(length == 0 ? -1 : DATA[0] & 0xff, input.read());
        assertThrows(IndexOutOfBoundsException.class, () -> input.read(new byte[4], 2, 3));
        byte[] rest = Arrays.copyOfRange(DATA, Math.min(1, length), length);
        assertArrayEquals(rest, input.readAllBytes());
        assertEquals(-1, input.read());
      }
      assertEquals(file.size(), seen[0]);
    }
  }

  @Test
  public void aFailedInputLeavesAFileThatDoesNotOpen() throws IOException {
    InputStream broken =
        new InputStream() {
          @Override
          public int read() throws IOException {
            throw new IOException("unplugged");
          }
        };
    InputStream input = new SequenceInputStream(new ByteArrayInputStream(DATA), broken);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    IOException failure =
        assertThrows(
            IOException.class, () -> EncryptedFiles.encrypt(input, output, secret, DEFAULT));
    assertEquals("unplugged", failure.getMessage());
    assertEquals(Reason.CUT_SHORT, failure(output.toByteArray(), secret, DEFAULT));
  }

  @Test
  public void mistakesAreRefused() throws IOException {
    File input = write("in", new byte[1]);
    FileOptions broken = DEFAULT.cipher("aes512-k128");
    for (FileOptions options : new FileOptions[] {broken, DEFAULT.cipher("des")}) {
      assertThrows(
          IllegalArgumentException.class,
          () -> EncryptedFiles.encrypt(input, file("out"), secret, options));
    }
    assertFalse(file("out").exists());
    FileOptions allowed = broken.allowInsecure();
    assertEquals(1, EncryptedFiles.encrypt(input, file("out"), secret, allowed).bytes);
    assertThrows(IllegalArgumentException.class, () -> FileSecret.password(""));
    for (String half : List.of("\ud800", "ab\uD83D", "\uDE00ab")) {
      assertThrows(IllegalArgumentException.class, () -> FileSecret.password(half));
    }
    assertThrows(
        FileNotFoundException.class,
        () -> EncryptedFiles.encrypt(file("absent"), file("new"), secret, DEFAULT));
    assertThrows(
        IOException.class, () -> EncryptedFiles.encrypt(input, file("new\0.enc"), secret, DEFAULT));
    assertThrows(IllegalArgumentException.class, () -> FileSecret.token(new byte[31]));
    secret.close();
    assertThrows(IllegalStateException.class, () -> encrypt(DATA));
  }
}
