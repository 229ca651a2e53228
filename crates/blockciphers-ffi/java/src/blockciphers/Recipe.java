package blockciphers;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;

/** A cipher, mode, padding and backend as one number, so that no message pays to look up names. */
final class Recipe {
  private Recipe() {}

  /** Fails unless the library knows the names, and this CPU runs the backend. */
  static int of(String cipher, String mode, String padding, String backend)
      throws GeneralSecurityException {
    Loader.require();
    StringBuilder text = new StringBuilder();
    for (String name : new String[] {cipher, mode, padding, backend}) {
      text.append(name.replace('\0', '?')).append('\0');
    }
    Span names = new Span(text.toString().getBytes(StandardCharsets.UTF_8));
    return Call.run(null, Library.FIND_RECIPE, 0, null, null, null, names, Span.EMPTY);
  }

  static int withTagLength(int recipe, int bytes) {
    return recipe | bytes << 24;
  }
}
