package blockciphers;

import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;

/**
 * AES, SEED and wide Rijndael for {@code javax.crypto}, in constant time.
 *
 * <pre>{@code
 * Cipher cipher = Cipher.getInstance("SEED/CBC/PKCS5Padding", new BlockCiphersProvider());
 * }</pre>
 *
 * <p>{@code docs/phones.md} lists the names, and where it differs from the platform's providers.
 */
public final class BlockCiphersProvider extends Provider {
  /** The provider's name, once {@code Security} has it. */
  public static final String NAME = "BlockCiphers";

  private static final long serialVersionUID = 1;

  private static final String AES_OID = "2.16.840.1.101.3.4.1.";
  private static final String KISA_OID = "1.2.410.200004.";

  /** In the order of NIST's numbers, which start at 1, 21 and 41 for the three key lengths. */
  private static final Mode[] NUMBERED_MODES = {
    Mode.ECB, Mode.CBC, Mode.OFB, Mode.CFB, Mode.KW, Mode.GCM, Mode.CCM, Mode.KWP
  };

  final String backend;

  /** Uses the fastest constant-time backend. */
  public BlockCiphersProvider() {
    this("auto");
  }

  /** Uses a backend by name, such as {@code table}. If it is absent, {@code init} fails. */
  @SuppressWarnings("deprecation") // Android and Java 8 have only this constructor.
  public BlockCiphersProvider(String backend) {
    super(NAME, 1.0, "AES, SEED and wide Rijndael");
    this.backend = backend;
    for (Family family : Family.ALL) {
      addFamily(family);
    }
    for (int size = 0; size < 3; size++) {
      Family sized = Family.AES.withKeyBits(128 + 64 * size);
      add("Cipher", "AES_" + (128 + 64 * size), sized, Mode.ECB);
      for (int index = 0; index < NUMBERED_MODES.length; index++) {
        addIdentifier(AES_OID + (20 * size + index + 1), sized, NUMBERED_MODES[index]);
      }
    }
    addIdentifier(KISA_OID + "1.3", Family.SEED, Mode.ECB);
    addIdentifier(KISA_OID + "1.4", Family.SEED, Mode.CBC);
    addIdentifier(KISA_OID + "1.5", Family.SEED, Mode.CFB);
    addIdentifier(KISA_OID + "1.6", Family.SEED, Mode.OFB);
    addIdentifier(KISA_OID + "7.1.1.1", Family.SEED, Mode.KW);
    add("AlgorithmParameters", "GCM", Family.AES, Mode.GCM, "CCM");
    addConscryptsNames();
  }

  /** Returns the providers that are installed after this one, or none if it is not installed. */
  List<Provider> successors() {
    List<Provider> successors = new ArrayList<>();
    boolean isPastUs = false;
    for (Provider provider : Security.getProviders()) {
      if (isPastUs) {
        successors.add(provider);
      }
      isPastUs |= provider == this;
    }
    return successors;
  }

  private void addFamily(Family family) {
    String name = family.name;
    String[] aliases = family == Family.AES ? new String[] {"Rijndael"} : new String[0];
    add("Cipher", name, family, Mode.ECB, aliases);
    add("KeyGenerator", name, family, Mode.ECB, aliases);
    add("AlgorithmParameters", name, family, Mode.CBC, aliases);
    if (family.blockLength == 16) {
      add("Cipher", name + "Wrap", family, Mode.KW);
      add("Cipher", name + "WrapPad", family, Mode.KWP);
      add("Mac", name + "CMAC", family, Mode.ECB, name + "-CMAC");
    }
  }

  /** CMS and PKCS#8 ask for all three services by a mode's object identifier. */
  private void addIdentifier(String oid, Family family, Mode mode) {
    add("Cipher", oid, family, mode, "OID." + oid);
    add("KeyGenerator", oid, family, mode, "OID." + oid);
    if (mode.needsIv()) {
      add("AlgorithmParameters", oid, family, mode, "OID." + oid);
    }
  }

  /** Android 5 and 6 prefer any provider that lists a name in full to one that lists "AES". */
  private void addConscryptsNames() {
    for (Mode mode : new Mode[] {Mode.ECB, Mode.CBC, Mode.CFB, Mode.OFB, Mode.CTR, Mode.GCM}) {
      String name = "AES/" + mode + "/";
      add("Cipher", new Transformation(this, name + "NoPadding", Family.AES, mode, Padding.NONE));
      if (mode.rules.takesPadding) {
        add("Cipher", name + "PKCS5Padding", Family.AES, mode);
        add("Cipher", name + "PKCS7Padding", Family.AES, mode);
      }
    }
  }

  private void add(String type, String name, Family family, Mode mode, String... aliases) {
    add(type, new Transformation(this, name, family, mode), aliases);
  }

  private void add(String type, Transformation transformation, String... aliases) {
    putService(new ProviderService(type, transformation, aliases));
  }
}
