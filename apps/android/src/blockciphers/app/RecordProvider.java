package blockciphers.app;

import android.content.ContentProvider;
import android.content.ContentValues;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.ParcelFileDescriptor;
import android.provider.OpenableColumns;
import java.io.File;
import java.io.FileNotFoundException;

/** Lets the app that the user shares with read the last record, and nothing else. */
public final class RecordProvider extends ContentProvider {
  static final Uri URI = Uri.parse("content://blockciphers.app.record/record.json");
  static final String TYPE = "application/json";

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public String getType(Uri uri) {
    return TYPE;
  }

  @Override
  public ParcelFileDescriptor openFile(Uri uri, String mode) throws FileNotFoundException {
    File record = MeasureModel.record(getContext());
    return ParcelFileDescriptor.open(record, ParcelFileDescriptor.MODE_READ_ONLY);
  }

  @Override
  public Cursor query(Uri uri, String[] wanted, String filter, String[] values, String order) {
    File record = MeasureModel.record(getContext());
    String[] known = {OpenableColumns.DISPLAY_NAME, OpenableColumns.SIZE};
    MatrixCursor cursor = new MatrixCursor(wanted == null ? known : wanted);
    cursor.newRow().add(known[0], record.getName()).add(known[1], record.length());
    return cursor;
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
