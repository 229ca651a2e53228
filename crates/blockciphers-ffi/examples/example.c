/* Seals and opens a message, and checks a published vector. It is both C and C++. */
#include <blockciphers.h>
#include <stdio.h>
#include <string.h>

static int failed(blockciphers_status status) {
  if (status != BLOCKCIPHERS_STATUS_OK) fprintf(stderr, "%s\n", blockciphers_message(status));
  return status != BLOCKCIPHERS_STATUS_OK;
}

int main(void) {
  /* Test case 2 of McGrew and Viega's GCM paper. Real keys are random, and no nonce is reused. */
  const uint8_t key[16] = {0}, nonce[12] = {0}, message[16] = {0};
  const uint8_t expected[32] = {0x03, 0x88, 0xda, 0xce, 0x60, 0xb6, 0xa3, 0x92, 0xf3, 0x28, 0xc2,
                                0xb9, 0x71, 0xb2, 0xfe, 0x78, 0xab, 0x6e, 0x47, 0xd4, 0x2c, 0xec,
                                0x13, 0xbd, 0xf5, 0x3a, 0x67, 0xb2, 0x12, 0x57, 0xbd, 0xdf};
  uint8_t buffer[32];
  size_t len;
  blockciphers_context context;

  if (failed(blockciphers_init(&context, BLOCKCIPHERS_CIPHER_AES_128, BLOCKCIPHERS_MODE_GCM, NULL,
                               NULL, key, sizeof key)))
    return 1;
  if (failed(blockciphers_encrypt(&context, nonce, sizeof nonce, NULL, 0, message, sizeof message,
                                  buffer, sizeof buffer, &len)))
    return 1;
  if (len != sizeof expected || memcmp(buffer, expected, len) != 0) return 1;

  if (failed(blockciphers_decrypt(&context, nonce, sizeof nonce, NULL, 0, buffer, len, buffer,
                                  sizeof buffer, &len)))
    return 1;
  if (len != sizeof message || memcmp(buffer, message, len) != 0) return 1;

  puts(blockciphers_backend(&context));
  blockciphers_wipe(&context);
  return 0;
}
