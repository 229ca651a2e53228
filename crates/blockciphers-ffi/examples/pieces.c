/* Seals a message in pieces with a 12-byte tag, and authenticates one with CMAC. It is both C and C++. */
#include <blockciphers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(blockciphers_status status) {
  if (status == BLOCKCIPHERS_STATUS_OK) return;
  fprintf(stderr, "%s\n", blockciphers_message(status));
  exit(1);
}

int main(void) {
  /* Real keys are random, and no nonce is reused. */
  const uint8_t key[16] = {1}, nonce[12] = {2}, message[] = "meter 0042 read 17.5 kWh";
  uint8_t sealed[sizeof message + 64], opened[sizeof sealed], tag[16];
  size_t at, len, total = 0;
  blockciphers_context context;
  blockciphers_stream stream;
  blockciphers_cmac cmac;

  check(blockciphers_init(&context, "seed", "gcm", NULL, NULL, key, sizeof key));
  check(blockciphers_set_tag_len(&context, 12));
  check(blockciphers_encryptor(&stream, &context, nonce, sizeof nonce));
  for (at = 0; at < sizeof message; at += 5, total += len)
    check(blockciphers_stream_update(&stream, message + at, 5, sealed + total, sizeof sealed - total, &len));
  check(blockciphers_stream_finish(&stream, sealed + total, sizeof sealed - total, &len));

  check(blockciphers_decrypt(&context, nonce, sizeof nonce, NULL, 0, sealed, total + len, opened,
                             sizeof opened, &len));
  if (len != sizeof message || memcmp(opened, message, len) != 0) return 1;

  check(blockciphers_cmac_init(&cmac, "seed", NULL, key, sizeof key));
  check(blockciphers_cmac_update(&cmac, message, sizeof message));
  check(blockciphers_cmac_finish(&cmac, tag, sizeof tag));
  check(blockciphers_cmac_update(&cmac, opened, len));
  check(blockciphers_cmac_verify(&cmac, tag, sizeof tag));
  blockciphers_cmac_wipe(&cmac);

  puts(blockciphers_backend(&context));
  blockciphers_wipe(&context);
  return 0;
}
