/* The C interface, as `xtask/src/languages` drives it. */
#include <blockciphers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool goes_on(void *context, uint64_t input_bytes) {
  (void)context, (void)input_bytes;
  return access("cancel", F_OK) != 0;
}

static blockciphers_status message(bool seals) {
  static uint8_t key[32], in[1 << 16], out[24 + sizeof in + 16];
  const uint8_t *field = (const uint8_t *)"field";
  size_t len = fread(in, 1, sizeof in, fopen("in", "rb")), out_len;
  blockciphers_context context;
  for (uint8_t i = 0; i < sizeof key; i++) key[i] = i;
  blockciphers_status status = blockciphers_init(
      &context, BLOCKCIPHERS_CIPHER_AES_256, BLOCKCIPHERS_MODE_XAES_GCM, NULL, NULL, key, sizeof key);
  if (status != BLOCKCIPHERS_STATUS_OK || getentropy(out, 24) != 0 || (!seals && len < 24)) abort();
  status = seals
      ? blockciphers_encrypt(&context, out, 24, field, 5, in, len, out + 24, len + 16, &out_len)
      : blockciphers_decrypt(&context, in, 24, field, 5, in + 24, len - 24, out, len, &out_len);
  if (status == BLOCKCIPHERS_STATUS_OK) fwrite(out, 1, out_len + (seals ? 24 : 0), fopen("out", "wb"));
  return status;
}

static blockciphers_status file(bool encrypts) {
  blockciphers_file_secret secret = {.password = (const uint8_t *)"word", .password_len = 4};
  return encrypts ? blockciphers_file_encrypt("in", "out", &secret, NULL, false, goes_on, NULL, NULL)
                  : blockciphers_file_decrypt("in", "out", &secret, 256 << 10, goes_on, NULL, NULL);
}

int main(int count, char **arguments) {
  const char *verb = arguments[count - 1];
  blockciphers_status status =
      strstr(verb, "crypt") ? file(strcmp(verb, "encrypt") == 0) : message(strcmp(verb, "seal") == 0);
  if (status == BLOCKCIPHERS_STATUS_CANNOT_WRITE) perror("out");
  fprintf(stderr, "%s\n", blockciphers_message(status));
  return status != BLOCKCIPHERS_STATUS_OK;
}
