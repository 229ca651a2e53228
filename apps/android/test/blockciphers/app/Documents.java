package blockciphers.app;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.Looper;
import android.os.ParcelFileDescriptor;
import java.io.File;
import java.io.FileNotFoundException;

/** Stands in for the system's documents. It fails any use from the main thread. */
public final class Documents extends ContentProvider {
  static final String AUTHORITY = "test.documents";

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
    return ParcelFileDescriptor.open(file(uri), ParcelFileDescriptor.parseMode(mode));
  }

  @Override
  public Cursor query(Uri uri, String[] wanted, String filter, String[] values, String order) {
    MatrixCursor cursor = new MatrixCursor(wanted);
    cursor.newRow().add("_display_name", file(uri).getName()).add("_size", file(uri).length());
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
