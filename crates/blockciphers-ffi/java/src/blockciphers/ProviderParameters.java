package blockciphers;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.security.AlgorithmParametersSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidParameterSpecException;
import java.util.Arrays;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;

/**
 * An IV, which DER encodes as an OCTET STRING. Or a nonce and a tag length, which RFC 5084 encodes
 * as a SEQUENCE of an OCTET STRING and an INTEGER that may be left out when it is 12.
 *
 * <p>When the provider is installed first, other providers' ciphers get these too. So they take
 * whatever any of theirs would: an IV of any length, and a bare one, as Android 5 gives it.
 */
final class ProviderParameters extends AlgorithmParametersSpi {
  private static final String RAW = "RAW";
  private static final int INTEGER = 0x02;
  private static final int OCTET_STRING = 0x04;
  private static final int SEQUENCE = 0x30;
  private static final int IMPLIED_TAG_LENGTH = 12;

  /** Zero for the modes with a tag. */
  private final int blockLength;

  private byte[] iv;
  private int tagLength;

  ProviderParameters(int blockLength) {
    this.blockLength = blockLength;
  }

  @Override
  protected void engineInit(AlgorithmParameterSpec spec) throws InvalidParameterSpecException {
    if (blockLength == 0 && spec instanceof GCMParameterSpec) {
      int bits = ((GCMParameterSpec) spec).getTLen();
      iv = ((GCMParameterSpec) spec).getIV().clone();
      tagLength = bits % 8 == 0 ? bits / 8 : 0;
    } else if (blockLength > 0 && spec instanceof IvParameterSpec) {
      iv = ((IvParameterSpec) spec).getIV().clone();
    } else {
      throw new InvalidParameterSpecException("the parameters are of another kind");
    }
    if (!isValid()) {
      throw new InvalidParameterSpecException("the IV or the tag has the wrong length");
    }
  }

  @Override
  protected void engineInit(byte[] encoded) throws IOException {
    // DER adds two bytes, so no IV that is in use has an encoding of these lengths.
    int length = encoded.length;
    boolean isBare = blockLength > 0 && (length == 8 || length == 12 || length == blockLength);
    engineInit(encoded, isBare ? RAW : null);
  }

  @Override
  protected void engineInit(byte[] encoded, String format) throws IOException {
    if (!isRaw(format)) {
      decode(encoded);
    } else if (encoded.length == 0) {
      throw new IOException("the IV is empty");
    } else {
      iv = encoded.clone();
    }
  }

  private boolean isRaw(String format) {
    return blockLength > 0 && RAW.equalsIgnoreCase(format);
  }

  private void decode(byte[] encoded) throws IOException {
    try {
      ByteBuffer fields = ByteBuffer.wrap(encoded);
      if (blockLength == 0) {
        fields = ByteBuffer.wrap(read(fields));
      }
      iv = read(fields);
      tagLength = blockLength == 0 && fields.hasRemaining() ? read(fields)[0] : IMPLIED_TAG_LENGTH;
    } catch (BufferUnderflowException | ArrayIndexOutOfBoundsException cause) {
      throw new IOException("the parameters are cut short", cause);
    }
    // DER has one encoding of each value, so this checks every type and length. Older JDKs write
    // the implied length too.
    boolean isCanonical = Arrays.equals(encoded, encode(false));
    if (!isValid() || !(isCanonical || Arrays.equals(encoded, encode(true)))) {
      throw new IOException("the parameters are malformed");
    }
  }

  @Override
  protected <T extends AlgorithmParameterSpec> T engineGetParameterSpec(Class<T> kind)
      throws InvalidParameterSpecException {
    if (blockLength == 0 && kind.isAssignableFrom(GCMParameterSpec.class)) {
      return kind.cast(new GCMParameterSpec(8 * tagLength, iv));
    }
    if (kind.isAssignableFrom(IvParameterSpec.class)) {
      return kind.cast(new IvParameterSpec(iv));
    }
    throw new InvalidParameterSpecException("the parameters are not a " + kind.getName());
  }

  @Override
  protected byte[] engineGetEncoded() {
    return encode(false);
  }

  @Override
  protected byte[] engineGetEncoded(String format) {
    return isRaw(format) ? iv.clone() : encode(false);
  }

  @Override
  protected String engineToString() {
    return "IV " + Arrays.toString(iv) + (blockLength == 0 ? ", tag length " + tagLength : "");
  }

  private boolean isValid() {
    return iv.length > 0 && (blockLength > 0 || (tagLength >= 4 && tagLength <= 16));
  }

  private byte[] encode(boolean spellsOut) {
    byte[] octets = field(OCTET_STRING, iv);
    if (blockLength > 0) {
      return octets;
    }
    boolean isImplied = tagLength == IMPLIED_TAG_LENGTH && !spellsOut;
    byte[] number = isImplied ? new byte[0] : field(INTEGER, new byte[] {(byte) tagLength});
    ByteBuffer both = ByteBuffer.allocate(octets.length + number.length).put(octets).put(number);
    return field(SEQUENCE, both.array());
  }

  private static byte[] field(int type, byte[] value) {
    ByteArrayOutputStream field = new ByteArrayOutputStream();
    field.write(type);
    int digits = Math.max(1, 4 - Integer.numberOfLeadingZeros(value.length) / 8);
    if (value.length >= 0x80) {
      field.write(0x80 | digits);
    }
    while (digits-- > 0) {
      field.write(value.length >> 8 * digits);
    }
    field.write(value, 0, value.length);
    return field.toByteArray();
  }

  /** Returns the next field's value, whatever its type. */
  private static byte[] read(ByteBuffer fields) {
    int first = fields.getShort() & 0xff;
    int length = first < 0x80 ? first : 0;
    for (int digit = 0x80; digit < first; digit++) {
      length = length << 8 | fields.get() & 0xff;
    }
    if (length < 0 || length > fields.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] value = new byte[length];
    fields.get(value);
    return value;
  }
}
