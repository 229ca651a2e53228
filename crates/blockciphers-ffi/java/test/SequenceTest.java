import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import blockciphers.BlockCiphersProvider;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.Provider;
import java.security.ProviderException;
import java.security.Security;
import java.security.spec.AlgorithmParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * Random sequences of calls, made on ours and on another provider's cipher alike.
 *
 * <p>Providers may hold back different amounts, so outputs are compared at each message's end.
 */
@RunWith(Parameterized.class)
public class SequenceTest {
  private final Random random = new Random(7);
  private final Provider rival;
  private final String transformation;
  private final boolean isJdk;
  private final boolean hasTag;
  private final Cipher ours;
  private final Cipher theirs;
  private final ByteArrayOutputStream ourOutput = new ByteArrayOutputStream();
  private final ByteArrayOutputStream theirOutput = new ByteArrayOutputStream();
  private SecretKeySpec key;
  private AlgorithmParameterSpec spec;
  private boolean encrypts;
  private int completed;

  private interface Step {
    void on(Cipher cipher) throws Exception;
  }

  @Parameterized.Parameters(name = "{0} {1}")
  public static List<Object[]> cases() {
    List<Object[]> cases = new ArrayList<>();
    String both = "ECB/PKCS5 ECB/No CBC/PKCS5 CBC/No CFB/No CFB8/No OFB/No CTR/No GCM/No ";
    both += "OFB8/No CFB/PKCS5 OFB/PKCS5 ";
    for (String mode : (both + "CTS/No").split(" ")) {
      cases.add(new Object[] {Security.getProvider("SunJCE"), "AES/" + mode + "Padding"});
    }
    Provider bouncyCastle = new BouncyCastleProvider();
    for (String mode : (both + "CCM/No CBC/ISO7816-4").split(" ")) {
      cases.add(new Object[] {bouncyCastle, "SEED/" + mode + "Padding"});
    }
    return cases;
  }

  public SequenceTest(Provider rival, String transformation) throws Exception {
    this.rival = rival;
    this.transformation = transformation;
    isJdk = rival.getName().equals("SunJCE");
    hasTag = transformation.contains("CM/");
    ours = Cipher.getInstance(transformation, new BlockCiphersProvider());
    theirs = Cipher.getInstance(transformation, rival);
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private static Class<?> failure(Step step, Cipher cipher) {
    try {
      step.on(cipher);
      return null;
    } catch (Exception failure) {
      return failure.getClass();
    }
  }

  /** Returns whether it succeeded. The exceptions that count are the JDK's. */
  private boolean both(Step step) {
    Class<?> expected = failure(step, theirs);
    Class<?> actual = failure(step, ours);
    // JDK 17 has the wrong type for input that is shorter than a tag.
    expected = expected == ProviderException.class ? AEADBadTagException.class : expected;
    assertEquals(isJdk ? expected : expected == null, isJdk ? actual : actual == null);
    return expected == null;
  }

  private AlgorithmParameterSpec newSpec() {
    if (hasTag) {
      int nonceLength = 7 + random.nextInt(transformation.contains("GCM") ? 30 : 7);
      return new GCMParameterSpec(96 + 16 * random.nextInt(3), bytes(nonceLength));
    }
    return transformation.contains("ECB") ? null : new IvParameterSpec(bytes(16));
  }

  private boolean init() {
    String name = isJdk ? "AES" : "SEED";
    if (key == null || oneIn(3)) {
      key = new SecretKeySpec(bytes(isJdk ? 16 + 8 * random.nextInt(3) : 16), name);
    }
    // With the same nonce, GCM must refuse to encrypt.
    spec = spec != null && isJdk && oneIn(4) ? spec : newSpec();
    encrypts = random.nextBoolean();
    int purpose = encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE;
    ourOutput.reset();
    theirOutput.reset();
    if (isJdk && oneIn(8)) {
      var iv = hasTag ? new GCMParameterSpec(88, bytes(12)) : new IvParameterSpec(bytes(15));
      var shortKey = new SecretKeySpec(bytes(17), name);
      Step[] wrong = {
        cipher -> cipher.init(purpose, shortKey, spec),
        cipher -> cipher.init(purpose, key, iv),
        cipher -> cipher.init(purpose, key, new PBEParameterSpec(new byte[8], 1)),
        cipher -> cipher.init(Cipher.DECRYPT_MODE, key),
        cipher -> cipher.init(Cipher.DECRYPT_MODE, key, (AlgorithmParameterSpec) null),
      };
      // The JDK's GCM lets the last one pass, and decrypts under a random nonce.
      both(wrong[random.nextInt(wrong.length - (hasTag ? 1 : 0))]);
      // Android 5 lets this reach SunJCE, which does not expect it.
      if (Platform.CURRENT != Platform.Api21) {
        both(cipher -> cipher.update(new byte[1]));
      }
    }
    return both(cipher -> cipher.init(purpose, key, spec));
  }

  /** Hands a piece over in one of the ways that Cipher offers. */
  private byte[] feed(Cipher cipher, byte[] piece, boolean isLast, int way) throws Exception {
    int length = piece.length;
    if (way == 0) {
      byte[] result = isLast ? cipher.doFinal(piece) : cipher.update(piece);
      return result == null ? new byte[0] : result;
    }
    int room = cipher.getOutputSize(length);
    int from = 40;
    int to = from + new int[] {0, 0, -17, 1, 33, length}[random.nextInt(6)];
    byte[] array = new byte[to + Math.max(length + 17, room)];
    System.arraycopy(piece, 0, array, from, length);
    if (way == 1) {
      int written =
          isLast
              ? cipher.doFinal(array, from, length, array, to)
              : cipher.update(array, from, length, array, to);
      return Arrays.copyOfRange(array, to, to + written);
    }
    int size = array.length;
    var whole = oneIn(2) ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
    whole.put(array);
    var input = (oneIn(3) ? whole.asReadOnlyBuffer() : whole).slice(from, length);
    var output = oneIn(3) ? ByteBuffer.allocateDirect(room) : whole.slice(to, room);
    byte[] result = new byte[isLast ? cipher.doFinal(input, output) : cipher.update(input, output)];
    assertEquals(List.of(0, result.length), List.of(input.remaining(), output.position()));
    output.flip().get(result);
    return result;
  }

  private boolean piece(byte[] piece, boolean isLast) {
    int way = random.nextInt(3);
    return both(
        cipher ->
            (cipher == ours ? ourOutput : theirOutput)
                .write(feed(cipher, piece, isLast, cipher == ours ? way : 0)));
  }

  /** Returns whether the ciphers may go on without init. */
  private boolean message() throws Exception {
    int length = random.nextInt(oneIn(4) ? 3000 : 70);
    boolean needsBlocks = transformation.matches(".*(ECB|CBC)/No.*");
    // BouncyCastle and the JDK disagree on whether nothing at all is a padded ciphertext.
    int least = oneIn(9) ? isJdk ? 0 : 1 : 16;
    byte[] data = bytes(needsBlocks ? length / 16 * 16 : length + least);
    byte[] aad = bytes(hasTag && oneIn(2) ? random.nextInt(oneIn(5) ? 2000 : 40) : 0);
    Cipher maker = Cipher.getInstance(transformation, rival);
    maker.init(Cipher.ENCRYPT_MODE, key, spec);
    byte[] other = null;
    if (failure(cipher -> cipher.updateAAD(aad), maker) == null && data.length >= 16) {
      other = maker.doFinal(data);
    }
    int resultLength = other == null ? 0 : encrypts ? other.length : data.length;
    data = encrypts || other == null ? data : other;
    if (oneIn(6) && data.length > 17) {
      data = Arrays.copyOf(data, data.length - random.nextInt(2));
      data[data.length - 1] ^= 1;
      resultLength = 0;
    }
    int cut = random.nextInt(aad.length + 1);
    both(cipher -> cipher.updateAAD(aad, 0, cut));
    if (hasTag || !isJdk) {
      both(cipher -> cipher.updateAAD(ByteBuffer.wrap(aad, cut, aad.length - cut)));
    }
    int at = 0;
    while (!oneIn(3)) {
      int end = at + random.nextInt(Math.min(data.length - at, oneIn(2) ? 20 : 3000) + 1);
      piece(Arrays.copyOfRange(data, at, end), false);
      at = end;
      assertTrue(encrypts || !hasTag || ourOutput.size() == 0);
      if (isJdk && hasTag && encrypts && at > 0 && oneIn(4)) {
        both(cipher -> cipher.updateAAD(new byte[1]));
      }
    }
    byte[] rest = Arrays.copyOfRange(data, at, data.length);
    int missing = resultLength - ourOutput.size();
    if (missing > 0 && oneIn(2)) {
      // One byte too little, in place if it can be. It must change nothing.
      byte[] array = Arrays.copyOf(rest, Math.max(rest.length, missing - 1));
      ByteBuffer input = ByteBuffer.wrap(array, 0, rest.length);
      ByteBuffer output = ByteBuffer.wrap(array, 0, missing - 1);
      assertThrows(ShortBufferException.class, () -> ours.doFinal(input, output));
      assertArrayEquals(rest, Arrays.copyOf(array, rest.length));
    }
    if (isJdk && at == 0) {
      assertEquals(theirs.getOutputSize(rest.length), ours.getOutputSize(rest.length));
    }
    if (!piece(rest, true)) {
      return false;
    }
    assertArrayEquals(theirOutput.toByteArray(), ourOutput.toByteArray());
    ourOutput.reset();
    theirOutput.reset();
    completed++;
    if (hasTag && encrypts && isJdk) {
      assertTrue(!piece(new byte[1], oneIn(2)) && !both(cipher -> cipher.updateAAD(new byte[1])));
    }
    return !(hasTag && encrypts);
  }

  @Test
  public void oursDoesWhatTheirsDoes() throws Exception {
    both(cipher -> cipher.doFinal());
    for (int round = 0; round < 500; round++) {
      if (!init()) {
        continue;
      }
      assertArrayEquals(theirs.getIV(), ours.getIV());
      if (isJdk && spec != null) {
        // Through the JDK's parser, because its versions differ in what they leave out.
        String kind = theirs.getParameters().getAlgorithm();
        var read = java.security.AlgorithmParameters.getInstance(kind, "SunJCE");
        read.init(ours.getParameters().getEncoded());
        assertArrayEquals(theirs.getParameters().getEncoded(), read.getEncoded());
      }
      if (oneIn(10)) {
        // The next init must forget this.
        piece(bytes(21), false);
        continue;
      }
      for (boolean goesOn = true; goesOn; ) {
        goesOn = message() && oneIn(2);
      }
    }
    assertTrue(completed + " messages", completed > 300);
  }
}
