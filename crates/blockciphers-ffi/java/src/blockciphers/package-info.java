/**
 * Block ciphers and encrypted files. Start with {@link blockciphers.Sealer} for fields, and {@link
 * blockciphers.EncryptedFiles} for files. Nothing public is null unless it is marked so.
 */
@NullMarked
package blockciphers;

import org.jspecify.annotations.NullMarked;
