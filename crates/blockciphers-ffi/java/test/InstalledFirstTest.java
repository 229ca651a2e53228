import static javax.crypto.Cipher.DECRYPT_MODE;
import static javax.crypto.Cipher.ENCRYPT_MODE;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCiphersProvider;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.AlgorithmParameters;
import java.security.Key;
import java.security.Provider;
import java.security.Security;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.CipherOutputStream;
import javax.crypto.KeyGenerator;
import javax.crypto.Mac;
import javax.crypto.SealedObject;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** Ordinary app code, run with and without our provider in first place. */
public class InstalledFirstTest {
  private static final byte[] BYTES = "thirty-two bytes, and none more.".getBytes();
  private static final byte[] PLAIN = "meter 0042 read 17.5 kWh at 06:00 UTC".getBytes();
  private static final Key KEY = new SecretKeySpec(BYTES, 0, 16, "AES");
  private static final String[] NAMES = {
    "AES", "AES/ECB/NoPadding", "AES/CBC/PKCS5Padding", "AES/CBC/PKCS7Padding", "AES/CBC/NoPadding",
    "AES/CTR/NoPadding", "AES/CTR/PKCS5Padding", "AES/CFB/NoPadding", "AES/CFB8/NoPadding",
    "AES/CFB/PKCS5Padding", "AES/CFB32/NoPadding", "AES/OFB/NoPadding", "AES/OFB8/NoPadding",
    "AES/CTS/NoPadding", "AES/PCBC/PKCS5Padding", "AES/GCM/NoPadding", "AES/CCM/NoPadding",
    "AES/GCM-SIV/NoPadding", "AES/CBC/ZeroBytePadding", "AES_128/CBC/NoPadding",
    "AES_256/GCM/NoPadding", "AES/KW/NoPadding", "AES/KWP/NoPadding", "AESWrap", "SEED",
    "SEED/CBC/PKCS5Padding", "2.16.840.1.101.3.4.1.2", "2.16.840.1.101.3.4.1.6", "DESede"
  };

  /** As in Android's keystore. */
  private record SealedKey(byte[] getEncoded, String getAlgorithm, String getFormat)
      implements SecretKey {}

  private final Map<String, Callable<Object>> app = new LinkedHashMap<>();
  private Runnable restoreProviders;

  @Before
  public void installThePlatformsProviders() {
    restoreProviders = Platform.CURRENT.installProviders();
  }

  @After
  public void restore() {
    Security.removeProvider(BlockCiphersProvider.NAME);
    restoreProviders.run();
  }

  private static String hex(byte[] bytes) {
    return bytes == null ? "null" : HexFormat.of().formatHex(bytes);
  }

  private static AlgorithmParameterSpec usualSpec(String name) {
    if (name.matches(".*(CM|\\.6$).*")) {
      return new GCMParameterSpec(128, BYTES, 0, 12);
    }
    boolean hasNone = name.matches("AES|SEED|DESede|.*(ECB|KW|Wrap).*");
    return hasNone ? null : new IvParameterSpec(BYTES, 0, 16);
  }

  private static Cipher start(String name, int purpose, Key key, AlgorithmParameterSpec spec)
      throws Exception {
    Cipher cipher = Cipher.getInstance(name);
    if (spec == null) {
      cipher.init(purpose, key);
    } else {
      cipher.init(purpose, key, spec);
    }
    return cipher;
  }

  private static Object roundTrip(String name, Key key, AlgorithmParameterSpec spec, byte[] plain)
      throws Exception {
    byte[] sealed = start(name, ENCRYPT_MODE, key, spec).doFinal(plain);
    return hex(sealed) + " " + hex(start(name, DECRYPT_MODE, key, spec).doFinal(sealed));
  }

  private static Object throughParameters(Cipher cipher) throws Exception {
    cipher.init(ENCRYPT_MODE, KEY);
    AlgorithmParameters parameters = cipher.getParameters();
    byte[] sealed = cipher.doFinal(BYTES);
    if (parameters != null) {
      byte[] stored = parameters.getEncoded();
      parameters = AlgorithmParameters.getInstance(parameters.getAlgorithm());
      parameters.init(stored);
    }
    cipher.init(DECRYPT_MODE, KEY, parameters);
    return hex(cipher.doFinal(sealed));
  }

  private static Object throughStreams(String name) throws Exception {
    var spec = usualSpec(name);
    var written = new ByteArrayOutputStream();
    try (var stream = new CipherOutputStream(written, start(name, ENCRYPT_MODE, KEY, spec))) {
      stream.write(BYTES, 0, 7);
      stream.write(BYTES, 7, 25);
    }
    var results = new ArrayList<>(List.of(hex(written.toByteArray())));
    for (int purpose : new int[] {ENCRYPT_MODE, DECRYPT_MODE}) {
      byte[] input = purpose == ENCRYPT_MODE ? BYTES : written.toByteArray();
      var source = new ByteArrayInputStream(input);
      try (var stream = new CipherInputStream(source, start(name, purpose, KEY, spec))) {
        results.add(hex(stream.readAllBytes()));
      }
    }
    return results;
  }

  private static Key passwordKey(String algorithm) throws Exception {
    var password = new PBEKeySpec("orchard".toCharArray(), BYTES, 10, 256);
    return SecretKeyFactory.getInstance(algorithm).generateSecret(password);
  }

  private void addUsesOf(String name) {
    var spec = usualSpec(name);
    for (byte[] plain : List.of(BYTES, PLAIN, new byte[0])) {
      app.put(name + " of " + plain.length, () -> roundTrip(name, KEY, spec, plain));
    }
    for (int length : new int[] {8, 12, 16}) {
      var iv = new IvParameterSpec(BYTES, 0, length);
      app.put(name + " with an IV of " + length, () -> roundTrip(name, KEY, iv, BYTES));
    }
    for (int bits : new int[] {32, 40, 96}) {
      var tag = new GCMParameterSpec(bits, BYTES, 0, 12);
      app.put(name + " with a tag of " + bits, () -> roundTrip(name, KEY, tag, new byte[2048]));
    }
    for (int length : new int[] {17, 20, 32}) {
      Key key = new SecretKeySpec(BYTES, 0, length, "AES");
      app.put(name + " with a key of " + length, () -> roundTrip(name, key, spec, BYTES));
    }
    app.put(
        name + " with a key that cannot be read",
        () -> roundTrip(name, new SealedKey(null, "AES", null), spec, BYTES));
    app.put(
        name + " with a key from PBKDF2",
        () -> roundTrip(name, passwordKey("PBKDF2WithHmacSHA1"), spec, BYTES));
    app.put(
        name + " with a key that carries its IV",
        () -> {
          Key key = passwordKey("PBEWITHSHA256AND256BITAES-CBC-BC");
          byte[] sealed = start(name, ENCRYPT_MODE, key, null).doFinal(BYTES);
          return Arrays.equals(BYTES, start(name, DECRYPT_MODE, key, null).doFinal(sealed));
        });
    app.put(name + " through its parameters", () -> throughParameters(Cipher.getInstance(name)));
    for (Provider provider : Security.getProviders()) {
      app.put(
          name + " through the parameters of " + provider.getName(),
          () -> throughParameters(Cipher.getInstance(name, provider)));
    }
    app.put(name + " in streams", () -> throughStreams(name));
    app.put(
        name + " in a SealedObject",
        () -> new SealedObject("meter 0042", start(name, ENCRYPT_MODE, KEY, null)).getObject(KEY));
    for (Key inner : List.of(KEY, new SecretKeySpec(BYTES, 0, 8, "DES"))) {
      app.put(
          name + " wrapping a key for " + inner.getAlgorithm(),
          () -> {
            byte[] wrapped = start(name, Cipher.WRAP_MODE, KEY, spec).wrap(inner);
            Cipher unwrapper = start(name, Cipher.UNWRAP_MODE, KEY, spec);
            return hex(wrapped) + hex(unwrapper.unwrap(wrapped, "AES", 3).getEncoded());
          });
    }
    app.put(
        name + " on damaged data",
        () -> hex(start(name, DECRYPT_MODE, KEY, spec).doFinal(BYTES)));
    app.put(name + " telling its IV", () -> hex(start(name, ENCRYPT_MODE, KEY, spec).getIV()));
  }

  private Map<String, String> run() {
    Map<String, String> outcomes = new LinkedHashMap<>();
    app.forEach(
        (use, call) -> {
          try {
            outcomes.put(use, "gives " + call.call());
          } catch (Exception | AssertionError | LinkageError failure) {
            outcomes.put(use, "throws " + failure.getClass().getSimpleName());
          }
        });
    return outcomes;
  }

  /** The differences that docs/phones.md lists. */
  private static boolean isListed(String use, String before, String after) {
    // We serve some things that the platform refuses, and may refuse an init in other words.
    return before.matches("throws (NoSuch|Invalid|ClassCast|Runtime|NegativeArraySize).*")
        || (before.equals("throws IOException") && use.matches("AES/?(KW|Wrap).*"))
        || (before.equals("throws IllegalStateException") && use.endsWith("in streams"))
        // An empty message has a ciphertext in CTS, and none in key wrap.
        || use.matches("(AES/CTS/NoPadding|AESWrap) of 0");
  }

  @Test
  public void nothingThatWorkedChanges() {
    Arrays.stream(NAMES).forEach(this::addUsesOf);
    app.put(
        "a default key", () -> KeyGenerator.getInstance("AES").generateKey().getEncoded().length);
    app.put(
        "CMAC",
        () -> {
          Mac mac = Mac.getInstance("AESCMAC");
          mac.init(KEY);
          return hex(mac.doFinal(PLAIN));
        });
    Map<String, String> before = run();
    Security.insertProviderAt(new BlockCiphersProvider(), 1);
    List<String> differences = new ArrayList<>();
    run().forEach(
        (use, after) -> {
          if (!after.equals(before.get(use)) && !isListed(use, before.get(use), after)) {
            differences.add(String.format("%s: %.60s, and now %.60s", use, before.get(use), after));
          }
        });
    assertEquals("", String.join("\n", differences));
    long worked = before.values().stream().filter(outcome -> outcome.startsWith("gives")).count();
    assertTrue(worked + " uses worked", worked > 200);
  }

  @Test
  public void weServeWhatWeHave() throws Exception {
    Security.insertProviderAt(new BlockCiphersProvider(), 1);
    for (String name : new String[] {"CBC/PKCS5", "cbc/pkcs7", "ECB/No", "CTR/No", "GCM/No"}) {
      String full = "AES/" + name + "Padding";
      Cipher cipher = start(full, ENCRYPT_MODE, KEY, usualSpec(full));
      assertEquals(full, BlockCiphersProvider.NAME, cipher.getProvider().getName());
    }
  }
}
