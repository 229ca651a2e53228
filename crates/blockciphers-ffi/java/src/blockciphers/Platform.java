package blockciphers;

import java.security.Security;

/** Where platforms disagree, we do what the app's own platform does. */
final class Platform {
  /** Android 5 and 6 have this class, and streams that call doFinal again when they are closed. */
  static final boolean FINISHES_TWICE = hasClass("org.apache.harmony.security.fortress.Engine");

  private Platform() {}

  /** The JDK's key wrap tells its default IV and calls damage a wrong length, unlike Android's. */
  static boolean wrapsAsTheJdk() {
    return Security.getProvider("SunJCE") != null;
  }

  private static boolean hasClass(String name) {
    try {
      return Class.forName(name, false, null) != null;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }
}
