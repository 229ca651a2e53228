/* The C interface, as `xtask/src/loss.rs` drives it. */
#include <blockciphers.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool goes_on(void *context, uint64_t input_bytes) {
  (void)context, (void)input_bytes;
  return access("cancel", F_OK) != 0;
}

int main(int count, char **arguments) {
  blockciphers_file_secret secret = {.password = (const uint8_t *)"word", .password_len = 4};
  blockciphers_status status = strcmp(arguments[count - 1], "encrypt") == 0
      ? blockciphers_file_encrypt("in", "out", &secret, NULL, false, goes_on, NULL, NULL)
      : blockciphers_file_decrypt("in", "out", &secret, 256 << 10, goes_on, NULL, NULL);
  if (status == BLOCKCIPHERS_STATUS_CANNOT_WRITE) perror("out");
  fprintf(stderr, "%s\n", blockciphers_message(status));
  return status != BLOCKCIPHERS_STATUS_OK;
}
