package org.apache.harmony.security.fortress;

import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;

/** Stands in for Android 5's registry, so that its {@code Cipher} finds the JDK's providers. */
public final class Services {
  private static int version;

  /** Always new, so that the caller's cache never hides a provider that was just installed. */
  public static synchronized int getCacheVersion() {
    return ++version;
  }

  /** Takes a name such as {@code Cipher.AES}, and returns null if nobody offers it. */
  public static ArrayList<Provider.Service> getServices(String name) {
    String[] parts = name.split("\\.", 2);
    ArrayList<Provider.Service> services = new ArrayList<>();
    for (Provider provider : Security.getProviders()) {
      Provider.Service service = provider.getService(parts[0], parts[1]);
      if (service != null) {
        services.add(service);
      }
    }
    return services.isEmpty() ? null : services;
  }
}
