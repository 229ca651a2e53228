package blockciphers.app;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Bundle;
import android.os.Looper;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;
import java.util.Arrays;
import java.util.concurrent.Semaphore;

/** Stands in for the system's documents. It fails any use from the main thread. */
public final class Documents extends ContentProvider {
  static final String AUTHORITY = "test.documents";

  /** The modes that it refuses, and "delete" if it refuses that. */
  static volatile String refusedModes;

  static volatile boolean hidesSize;
  static volatile boolean keepsChanging;

  /** Each open takes a permit, so a test can act while a job waits. */
  static volatile Semaphore gate;

  private static long changes;

  static void reset() {
    refusedModes = "";
    hidesSize = false;
    keepsChanging = false;
    gate = new Semaphore(Integer.MAX_VALUE);
  }

  private static boolean refuses(String mode) {
    return Arrays.asList(refusedModes.split(" ")).contains(mode);
  }

  static Uri uri(File file) {
    return new Uri.Builder().scheme("content").authority(AUTHORITY).path(file.getPath()).build();
  }

  private static File file(Uri uri) {
    if (Looper.getMainLooper().isCurrentThread()) {
      throw new AssertionError("a document was used on the main thread");
    }
    return new File(uri.getPath());
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    gate.acquireUninterruptibly();
    if (refuses(mode)) {
      throw new FileNotFoundException("Unsupported mode: " + mode);
    }
    return ParcelFileDescriptor.open(file(uri), ParcelFileDescriptor.parseMode(mode));
  }

  /** This is how {@code DocumentsContract} deletes. */
  @Override
  @SuppressWarnings("deprecation")
  public Bundle call(String method, String argument, Bundle extras) {
    if (refuses("delete") || !method.equals("android:deleteDocument")) {
      throw new UnsupportedOperationException();
    }
    file(extras.getParcelable("uri")).delete();
    return null;
  }

  @Override
  public Cursor query(Uri uri, String[] wanted, String filter, String[] values, String order) {
    String[] known = {"_display_name", "_size", "last_modified"};
    MatrixCursor cursor = new MatrixCursor(wanted == null ? known : wanted);
    cursor
        .newRow()
        .add(known[0], file(uri).getName())
        .add(known[1], hidesSize ? null : file(uri).length())
        .add(known[2], keepsChanging ? ++changes : file(uri).lastModified());
    return cursor;
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int update(Uri uri, ContentValues values, String filter, String[] arguments) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int delete(Uri uri, String filter, String[] arguments) {
    throw new UnsupportedOperationException();
  }
}
