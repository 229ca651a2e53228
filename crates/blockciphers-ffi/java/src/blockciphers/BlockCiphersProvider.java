package blockciphers;

import java.security.Provider;
import java.util.Arrays;
import java.util.Collections;

/**
 * AES, SEED and wide Rijndael for {@code javax.crypto}, in constant time.
 *
 * <pre>{@code
 * Cipher cipher = Cipher.getInstance("SEED/CBC/PKCS5Padding", new BlockCiphersProvider());
 * }</pre>
 *
 * <p>{@code docs/phones.md} lists the names, and where it differs from the JDK's own provider.
 */
public final class BlockCiphersProvider extends Provider {
  /** The provider's name, once {@code Security} has it. */
  public static final String NAME = "BlockCiphers";

  private static final long serialVersionUID = 1;

  final String backend;

  /** Uses the fastest constant-time backend. */
  public BlockCiphersProvider() {
    this("auto");
  }

  /** Uses a backend by name, such as {@code table}. If it is absent, {@code init} fails. */
  public BlockCiphersProvider(String backend) {
    super(NAME, 1.0, "AES, SEED and wide Rijndael");
    this.backend = backend;
    for (Family family : Family.ALL) {
      String name = family.name;
      String[] aliases = family == Family.AES ? new String[] {"Rijndael"} : new String[0];
      add("Cipher", name, family, Mode.ECB, aliases);
      add("KeyGenerator", name, family, null, aliases);
      add("AlgorithmParameters", name, family, null, aliases);
      if (family.blockLength == 16) {
        add("Cipher", name + "Wrap", family, Mode.KW);
        add("Cipher", name + "WrapPad", family, Mode.KWP);
        add("Mac", name + "CMAC", family, null, name + "-CMAC");
      }
    }
    for (int bits = 128; bits <= 256; bits += 64) {
      add("Cipher", "AES_" + bits, Family.AES.withKeyBits(bits), Mode.ECB);
    }
    add("AlgorithmParameters", "GCM", null, null, "CCM");
  }

  /** Each service makes its own objects, so nothing is found by reflection or needs a keep rule. */
  private void add(String type, String name, Family family, Mode mode, String... aliases) {
    putService(
        new Service(
            this,
            type,
            name,
            BlockCiphersProvider.class.getName(),
            Arrays.asList(aliases),
            // Keys that cannot be read, such as Android's hardware ones, go to their own provider.
            Collections.singletonMap("SupportedKeyFormats", "RAW")) {
          @Override
          public Object newInstance(Object unused) {
            switch (type) {
              case "Cipher":
                return new ProviderCipher(BlockCiphersProvider.this, family, mode);
              case "Mac":
                return new ProviderMac(family, backend);
              case "KeyGenerator":
                return new ProviderKeyGenerator(family);
              default:
                return new ProviderParameters(family == null ? 0 : family.blockLength);
            }
          }
        });
  }
}
