import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.DecryptingInputStream;
import blockciphers.EncryptedFileException;
import blockciphers.EncryptingOutputStream;
import blockciphers.FileOptions;
import blockciphers.FileSecret;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.Test;

/** The two streams, under what people wrap them in. */
public class FileStreamsTest {
  private static final FileSecret SECRET = FileSecret.token(FileSecret.randomToken());
  private static final byte[] DATA = new byte[2_000_000];

  static {
    new Random(1).nextBytes(DATA);
  }

  private final ByteArrayOutputStream file = new ByteArrayOutputStream();

  private interface Writing {
    void write(EncryptingOutputStream output, Runnable last) throws IOException;
  }

  private interface Reading {
    byte[] read(InputStream input) throws Exception;
  }

  private EncryptingOutputStream output(FileOptions options) throws IOException {
    file.reset();
    return new EncryptingOutputStream(file, SECRET, options);
  }

  private static InputStream input(byte[] stored) throws IOException {
    return new DecryptingInputStream(new ByteArrayInputStream(stored), SECRET, FileOptions.DEFAULT);
  }

  private void assertDoesNotOpen() {
    assertThrows(EncryptedFileException.class, () -> input(file.toByteArray()).readAllBytes());
  }

  /** {@code last} stands for the caller's last piece of work, which may throw. */
  private void check(Writing writing, Reading reading) throws Exception {
    try (var output = output(FileOptions.DEFAULT)) {
      writing.write(output, () -> {});
    }
    assertArrayEquals(DATA, reading.read(input(file.toByteArray())));
    assertThrows(
        ArithmeticException.class,
        () -> {
          try (var output = output(FileOptions.DEFAULT)) {
            writing.write(output, () -> Math.floorDiv(1, 0));
          }
        });
    assertDoesNotOpen();
  }

  @Test
  public void bareAndBuffered() throws Exception {
    check(
        (output, last) -> {
          output.write(DATA);
          last.run();
          output.finish();
        },
        InputStream::readAllBytes);
    check(
        (output, last) -> {
          try (var buffered = new BufferedOutputStream(output)) {
            for (byte next : DATA) {
              buffered.write(next);
            }
            last.run();
            buffered.flush();
            output.finish();
          }
        },
        input -> new BufferedInputStream(input).readAllBytes());
  }

  @Test
  public void gzipAndZip() throws Exception {
    check(
        (output, last) -> {
          try (var gzip = new GZIPOutputStream(output)) {
            gzip.write(DATA);
            last.run();
            gzip.finish();
            output.finish();
          }
        },
        input -> new GZIPInputStream(input).readAllBytes());
    check(
        (output, last) -> {
          try (var zip = new ZipOutputStream(output)) {
            zip.putNextEntry(new ZipEntry("data"));
            zip.write(DATA);
            last.run();
            zip.finish();
            output.finish();
          }
        },
        input -> {
          var zip = new ZipInputStream(input);
          assertEquals("data", zip.getNextEntry().getName());
          return zip.readAllBytes();
        });
  }

  @Test
  public void objects() throws Exception {
    check(
        (output, last) -> {
          try (var objects = new ObjectOutputStream(output)) {
            objects.writeObject(DATA);
            last.run();
            objects.flush();
            output.finish();
          }
        },
        input -> (byte[]) new ObjectInputStream(input).readObject());
  }

  @Test
  public void everyMemberOfAGzipFileComesBack() throws Exception {
    try (var output = output(FileOptions.DEFAULT)) {
      for (int at = 0; at < DATA.length; at += 10_000) {
        var member = new GZIPOutputStream(output);
        member.write(DATA, at, 10_000);
        member.finish();
      }
      output.finish();
    }
    assertArrayEquals(DATA, new GZIPInputStream(input(file.toByteArray())).readAllBytes());
    InputStream cut = input(Arrays.copyOf(file.toByteArray(), file.size() - 1));
    assertThrows(EncryptedFileException.class, () -> new GZIPInputStream(cut).readAllBytes());
  }

  @Test
  public void aMissingOrEarlyFinishIsLoud() throws IOException {
    var unfinished = output(FileOptions.DEFAULT);
    unfinished.write(DATA);
    assertTrue(assertThrows(IOException.class, unfinished::close).getMessage().contains("finish"));
    assertDoesNotOpen();

    var early = output(FileOptions.DEFAULT);
    var buffered = new BufferedOutputStream(early);
    buffered.write(7);
    early.finish();
    assertThrows(IOException.class, buffered::close);
  }

  @Test
  public void aCancelledFileClosesQuietlyAndNeverOpens() throws IOException {
    FileOptions throwing = FileOptions.DEFAULT.listener(bytes -> Math.floorDiv(1, 0) > 0);
    try (var output = output(throwing)) {
      assertThrows(ArithmeticException.class, () -> output.write(DATA));
      assertThrows(EncryptedFileException.class, output::finish);
    }
    assertDoesNotOpen();
    try (var output = output(FileOptions.DEFAULT)) {
      output.write(DATA);
      output.cancel();
    }
    assertDoesNotOpen();
  }

  @Test
  public void aConstructorThatFailsClosesItsStream() throws IOException {
    try (var output = output(FileOptions.DEFAULT)) {
      output.finish();
    }
    for (byte[] stored : List.of(file.toByteArray(), DATA)) {
      InputStream wrapped = new BufferedInputStream(new ByteArrayInputStream(stored));
      assertThrows(
          EncryptedFileException.class,
          () -> new DecryptingInputStream(wrapped, FileSecret.password("no"), FileOptions.DEFAULT));
      assertThrows(IOException.class, wrapped::available);
    }
  }
}
