import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.DecryptingInputStream;
import blockciphers.EncryptedFileException;
import blockciphers.EncryptedFiles;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Files under a key and a context, read from the middle. */
public class SeekingTest {
  private static final int SEGMENT = 1 << 20;
  private static final FileSecret KEY = FileSecret.key(Arrays.copyOf(new byte[] {7}, 32));
  private static final FileSecret SECRET = KEY.withContext(new byte[] {1});
  private static final byte[] DATA = new byte[6 * SEGMENT];

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final byte[] stored;

  public SeekingTest() throws IOException {
    new Random(1).nextBytes(DATA);
    var output = new ByteArrayOutputStream();
    EncryptedFiles.encrypt(new ByteArrayInputStream(DATA), output, SECRET, FileOptions.DEFAULT);
    stored = output.toByteArray();
  }

  private static DecryptingInputStream open(InputStream file) throws IOException {
    return new DecryptingInputStream(file, SECRET, FileOptions.DEFAULT);
  }

  private FileInputStream onDisk(int length) throws IOException {
    File file = folder.newFile();
    Files.write(file.toPath(), Arrays.copyOf(stored, length));
    return new FileInputStream(file);
  }

  private static void assertIsAt(int offset, DecryptingInputStream input) throws IOException {
    assertEquals(offset, input.position());
    int end = Math.min(offset + 99, DATA.length);
    assertArrayEquals(Arrays.copyOfRange(DATA, offset, end), input.readNBytes(99));
  }

  @Test(timeout = 120_000)
  public void threadsShareOneSecret() throws Exception {
    ThreadsTest.onFourThreads(
        200,
        random -> {
          byte[] text = Arrays.copyOf(DATA, random.nextInt(3000));
          var file = new ByteArrayOutputStream();
          EncryptedFiles.encrypt(new ByteArrayInputStream(text), file, SECRET, FileOptions.DEFAULT);
          try (var reader = open(new ByteArrayInputStream(file.toByteArray()))) {
            assertArrayEquals(text, reader.readAllBytes());
          }
        });
  }

  @Test
  public void onlyItsOwnContextOpensIt() throws IOException {
    KEY.withContext(new byte[] {2}).close();
    var file = new ByteArrayInputStream(stored);
    var failure =
        assertThrows(
            EncryptedFileException.class,
            () -> new DecryptingInputStream(file, KEY, FileOptions.DEFAULT));
    assertEquals(EncryptedFileException.Reason.WRONG_SECRET, failure.reason);
  }

  @Test
  public void seeksGoEitherWay() throws IOException {
    try (var input = open(onDisk(stored.length))) {
      for (int offset : new int[] {5 * SEGMENT + 1, 3, SEGMENT - 9, Integer.MAX_VALUE, SEGMENT}) {
        input.seek(offset);
        assertEquals(DATA.length, input.length());
        assertIsAt(Math.min(offset, DATA.length), input);
      }
      assertTrue(input.cost().bytes <= 8L * SEGMENT);
    }
    assertThrows(IOException.class, () -> open(new ByteArrayInputStream(stored)).seek(0));
  }

  @Test
  public void skipsAreExactAndCheapWhereTheyCanBe() throws IOException {
    InputStream network =
        new ByteArrayInputStream(stored) {
          @Override
          public synchronized int available() {
            return Math.min(super.available(), 100);
          }
        };
    for (InputStream file : new InputStream[] {onDisk(stored.length), network}) {
      try (var input = open(file)) {
        assertEquals(5, input.skip(5));
        assertEquals(4 * SEGMENT, input.skip(4 * SEGMENT));
        assertIsAt(4 * SEGMENT + 5, input);
        assertTrue(file == network || input.cost().bytes <= 2 * SEGMENT);
        assertEquals(2 * SEGMENT - 104, input.skip(Long.MAX_VALUE));
        assertEquals(-1, input.read());
      }
    }
  }

  @Test
  public void aCutFileShowsNoEnd() throws IOException {
    for (int length : new int[] {stored.length - 16, stored.length - 1, SEGMENT}) {
      try (var input = open(onDisk(length))) {
        assertThrows(EncryptedFileException.class, input::length);
        assertThrows(EncryptedFileException.class, () -> input.skip(Long.MAX_VALUE));
      }
    }
  }

  @Test
  public void anInterruptStopsAJob() throws IOException {
    var input = open(new ByteArrayInputStream(stored));
    Thread.currentThread().interrupt();
    try {
      assertThrows(InterruptedIOException.class, input::read);
    } finally {
      assertTrue(Thread.interrupted());
    }
  }
}
