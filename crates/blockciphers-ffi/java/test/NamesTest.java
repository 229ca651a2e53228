import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import blockciphers.BlockCiphersProvider;
import java.io.ByteArrayOutputStream;
import java.security.Provider;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSEnvelopedData;
import org.bouncycastle.cms.CMSEnvelopedDataGenerator;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKEKEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKEKRecipientInfoGenerator;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.junit.Test;

/** The names that other providers take, with their results. */
public class NamesTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final Provider OURS = new BlockCiphersProvider();
  private static final Provider THEIRS = new BouncyCastleProvider();
  private static final byte[] K32 =
      HEX.parseHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
  private static final byte[] K = Arrays.copyOf(K32, 16);
  private static final byte[] PLAIN = "meter 0042 read 17.5 kWh at 06:00 UTC".getBytes();
  private static final IvParameterSpec IV =
      new IvParameterSpec(HEX.parseHex("0f0e0d0c0b0a09080706050403020100"));

  private static void check(
      String name, byte[] key, AlgorithmParameterSpec spec, byte[] plain, String expected)
      throws Exception {
    Cipher cipher = Cipher.getInstance(name, OURS);
    var secret = new SecretKeySpec(key, "any");
    cipher.init(Cipher.ENCRYPT_MODE, secret, spec);
    assertEquals(name, expected, HEX.formatHex(cipher.doFinal(plain)));
    cipher.init(Cipher.DECRYPT_MODE, secret, spec);
    assertArrayEquals(name, plain, cipher.doFinal(HEX.parseHex(expected)));

    cipher = Cipher.getInstance(name, OURS);
    cipher.init(Cipher.ENCRYPT_MODE, secret, spec);
    var pieces = new ByteArrayOutputStream();
    try (var stream = new CipherOutputStream(pieces, cipher)) {
      stream.write(plain);
    }
    assertEquals(name, expected, HEX.formatHex(pieces.toByteArray()));
  }

  private static void checkAgainst(
      Provider rival, String name, byte[] key, AlgorithmParameterSpec spec, byte[] plain)
      throws Exception {
    Cipher theirs = Cipher.getInstance(name, rival);
    theirs.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), spec);
    check(name, key, spec, plain, HEX.formatHex(theirs.doFinal(plain)));
  }

  @Test
  public void paddedStreamsAndRareFeedback() throws Exception {
    String first = "4dcc8df7c66c6bd8302ddcae09cffd4a";
    String cfb = "da2a928d1378fc2287f9c090e947744afea3a5b382aea7a5b2d621ff10f8560d";
    String ctr = "76918a905535372c4ed3e5cc790f3b6f8bffade8adc862b1dac8be547b877f9e";
    check("AES/CFB/PKCS5Padding", K, IV, PLAIN, first + cfb);
    check("AES/CTR/PKCS7Padding", K, IV, PLAIN, first + ctr);
    checkAgainst(THEIRS, "AES/OFB/ISO7816-4Padding", K, IV, PLAIN);
    checkAgainst(THEIRS, "AES/OFB8/NoPadding", K, IV, PLAIN);
    String cs1 = "71e6d75422941598959e1ab8293b464a35fd4f4d1b739c54a7954de4e2c0d7e2710635da4a";
    check("AES/CBC/CS1Padding", K, IV, PLAIN, cs1);
    check("AES/CBC-CS1/NoPadding", K, IV, PLAIN, cs1);
  }

  @Test
  public void knownAnswers() throws Exception {
    String seed = "93ad741348de11aaee5103c36e7cdd47f0b20b9e61b61bad8e9f230724f09816";
    check("SEED/CBC/ZeroBytePadding", K, IV, PLAIN, seed + "8298c51045393aec1faf8a427a46c423");
    check("1.2.410.200004.1.4", K, IV, PLAIN, seed + "d49dbfcbeded0daef09a1e3cecd2626f");
    check(
        "Rijndael-256/CBC/ZeroBytePadding", K32, new IvParameterSpec(K32), PLAIN,
        "d7ea3e1bac02c5817608ff1a9672ac6619521a1bc14b83aef599cf6bef4963fe"
            + "1aec8b248465b5552d7937bcdc16a0eef576e75089f66e0b79c284948039f055");
    check(
        "AES/GCM/NoPadding", K, new GCMParameterSpec(32, K32, 16, 12), PLAIN,
        "a94b77ca7d6f86df23ef7d87a2468f1e0b8b5ab2169f3cd7a5aa5d3157332b9de2f9746bc2acfb6477");
    check(
        "AES/KW/NoPadding", K, new IvParameterSpec(K, 0, 8), K32,
        "3e746fdcca0431260e4b36244512c69ac038c40df6e033031f6ae6fcd9f1a3221a0a5102217e4487");
  }

  @Test
  public void bouncyCastlesNames() throws Exception {
    String names =
        "SIC/NoPadding CBC/WithCTS CBC/CS3Padding CBC/ZeroBytePadding CBC/ISO9797-1Padding";
    for (String name : names.split(" ")) {
      for (int length : new int[] {16, 17, 32, 37}) {
        checkAgainst(THEIRS, "AES/" + name, K, IV, Arrays.copyOf(PLAIN, length));
      }
    }
    checkAgainst(THEIRS, "SEED/ECB/ZeroBytePadding", K, null, new byte[0]);
    // BouncyCastle fills this padding at random, so only it can read ours.
    Cipher ours = Cipher.getInstance("AES/CBC/X923Padding", OURS);
    Cipher theirs = Cipher.getInstance("AES/CBC/X923Padding", THEIRS);
    ours.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(K, "AES"), IV);
    theirs.init(Cipher.DECRYPT_MODE, new SecretKeySpec(K, "AES"), IV);
    assertArrayEquals(PLAIN, theirs.doFinal(ours.doFinal(PLAIN)));
  }

  @Test
  public void objectIdentifiers() throws Exception {
    for (int size = 0; size < 3; size++) {
      for (int number = 1; number <= 8; number++) {
        String oid = "2.16.840.1.101.3.4.1." + (20 * size + number);
        AlgorithmParameterSpec spec =
            switch (number) {
              case 1, 5 -> null;
              case 6, 7 -> new GCMParameterSpec(96, K, 0, 12);
              case 8 -> new IvParameterSpec(K, 0, 4);
              default -> IV;
            };
        checkAgainst(THEIRS, oid, Arrays.copyOf(K32, 16 + 8 * size), spec, K32);
      }
    }
    checkAgainst(THEIRS, "1.2.410.200004.7.1.1.1", K, null, K32);
  }

  @Test
  public void cmsGoesBothWays() throws Exception {
    var key = new SecretKeySpec(K, "AES");
    ASN1ObjectIdentifier[] algorithms = {
      CMSAlgorithm.AES256_GCM, CMSAlgorithm.AES128_CCM, CMSAlgorithm.AES192_CBC,
      CMSAlgorithm.SEED_CBC
    };
    for (var algorithm : algorithms) {
      for (Provider sender : new Provider[] {OURS, THEIRS}) {
        var generator = new CMSEnvelopedDataGenerator();
        generator.addRecipientInfoGenerator(
            new JceKEKRecipientInfoGenerator(K, key).setProvider(sender));
        var encryptor = new JceCMSContentEncryptorBuilder(algorithm).setProvider(sender).build();
        var sent = generator.generate(new CMSProcessableByteArray(PLAIN), encryptor);
        var recipient =
            new JceKEKEnvelopedRecipient(key).setProvider(sender == OURS ? THEIRS : OURS);
        var info = new CMSEnvelopedData(sent.getEncoded()).getRecipientInfos().iterator().next();
        assertArrayEquals(PLAIN, info.getContent(recipient));
      }
    }
  }
}
