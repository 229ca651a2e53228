package blockciphers;

import java.util.Arrays;

/** What the library allows in a mode. */
final class Rules {
  final boolean takesPadding;

  /** CFB, OFB and CTR need none, but crypto-js and CryptoSwift pad them anyway. */
  final boolean allowsPadding;

  private final boolean takesSeed;
  private final boolean takesWideBlocks;
  private final int[] tagLengths;

  Rules(
      boolean takesPadding, boolean allowsPadding, boolean takesSeed, boolean takesWideBlocks,
      int... tagLengths) {
    this.takesPadding = takesPadding;
    this.allowsPadding = allowsPadding;
    this.takesSeed = takesSeed;
    this.takesWideBlocks = takesWideBlocks;
    this.tagLengths = tagLengths;
  }

  boolean takes(Family family) {
    return family.name.equals(Family.SEED.name)
        ? takesSeed
        : takesWideBlocks || family.blockLength == 16;
  }

  boolean hasTag() {
    return tagLengths.length > 0;
  }

  boolean takesTagBits(int bits) {
    return hasTag()
        ? bits % 8 == 0 && Arrays.binarySearch(tagLengths, bits / 8) >= 0
        : bits == 0;
  }
}
