package blockciphers.app;

import android.content.ContentResolver;
import android.database.Cursor;
import android.net.Uri;
import android.provider.DocumentsContract;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SyncFailedException;
import java.util.concurrent.Callable;

/**
 * A file from Android's picker, as it was when this object was made. Keep it off the main thread.
 *
 * <p>Asked to create a document, the picker may return one that exists. So only an empty document
 * is ever written, and only one that holds our own bytes is ever deleted.
 */
final class Document {
  final Uri uri;
  final String name;

  /** Negative if its provider does not say. */
  final long size;

  private final long modified;
  private final ContentResolver resolver;

  Document(ContentResolver resolver, Uri uri) {
    this.resolver = resolver;
    this.uri = uri;
    try (Cursor row = resolver.query(uri, null, null, null, null)) {
      name = column(row, DocumentsContract.Document.COLUMN_DISPLAY_NAME, "file");
      size = Long.parseLong(column(row, DocumentsContract.Document.COLUMN_SIZE, "-1"));
      modified = Long.parseLong(column(row, DocumentsContract.Document.COLUMN_LAST_MODIFIED, "0"));
    }
  }

  private static String column(Cursor row, String name, String otherwise) {
    int index = row != null && row.moveToFirst() ? row.getColumnIndex(name) : -1;
    return index < 0 || row.isNull(index) ? otherwise : row.getString(index);
  }

  Document now() {
    return new Document(resolver, uri);
  }

  boolean hasChanged() {
    Document now = now();
    return now.size != size || now.modified != modified;
  }

  InputStream open() throws IOException {
    return resolver.openInputStream(uri);
  }

  /** Returns fewer bytes only if it has no more. */
  byte[] start(int length) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream input = open()) {
      for (int next; bytes.size() < length && (next = input.read()) >= 0; ) {
        bytes.write(next);
      }
    }
    return bytes.toByteArray();
  }

  /** Writes all of the source to an empty document. A failure says what is left, if anything. */
  void fill(Callable<InputStream> source, Streams.Watcher watcher) throws Exception {
    if (!isEmpty()) {
      throw new IOException(name + " exists already, and was left as it is. Choose a new name");
    }
    boolean hasBegun = false;
    // Some providers refuse every mode but this one.
    try (InputStream from = source.call();
        OutputStream to = resolver.openOutputStream(uri, "w")) {
      hasBegun = true;
      Streams.copy(from, to, watcher);
      sync(to);
    } catch (Exception failure) {
      if (hasBegun && attempt(() -> DocumentsContract.deleteDocument(resolver, uri))) {
        throw failure;
      }
      boolean isEmpty = !hasBegun || attempt(this::truncate);
      String left = isEmpty ? " is empty" : " holds only a part. Delete it";
      throw new Worker.Leftover(failure, name + left);
    }
  }

  /** A provider's size can be missing or stale, and some cannot open a new document to read. */
  private boolean isEmpty() throws IOException {
    try {
      return size <= 0 && start(1).length == 0;
    } catch (IOException unreadable) {
      if (size < 0) {
        throw unreadable;
      }
      return true;
    }
  }

  private boolean truncate() throws IOException {
    resolver.openOutputStream(uri, "wt").close();
    return now().isEmpty();
  }

  private static void sync(OutputStream output) throws IOException {
    try {
      if (output instanceof FileOutputStream) {
        ((FileOutputStream) output).getFD().sync();
      }
    } catch (SyncFailedException isAPipe) {
      // A provider that takes the bytes through a pipe stores them in its own time.
    }
  }

  /** Providers refuse with all kinds of exception. */
  private static boolean attempt(Callable<Boolean> action) {
    try {
      return action.call();
    } catch (Exception refused) {
      return false;
    }
  }
}
