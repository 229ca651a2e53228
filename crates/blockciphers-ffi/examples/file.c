/* Encrypts or decrypts standard input as `costbench encrypt` does. It is both C and C++.
   usage: file encrypt|decrypt PASSWORD < in > out
   A real program would not take a password from its arguments, and would name its output only at the end. */
#include <blockciphers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static blockciphers_file file;

static void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  blockciphers_file_close(&file);
  exit(1);
}

static void check(blockciphers_status status) {
  if (status != BLOCKCIPHERS_STATUS_OK) fail(blockciphers_message(status));
}

static void write_what_is_ready(void) {
  static uint8_t output[1 << 16];
  size_t len;
  do {
    check(blockciphers_file_get(&file, output, sizeof output, &len));
    if (fwrite(output, 1, len, stdout) != len) fail("cannot write");
  } while (len > 0);
}

int main(int count, char **arguments) {
  static uint8_t input[1 << 16];
  blockciphers_file_secret secret = {0};
  blockciphers_file_cost cost;
  size_t len, at, taken;
  if (count != 3) fail("usage: file encrypt|decrypt PASSWORD");
  secret.password = (const uint8_t *)arguments[2];
  secret.password_len = strlen(arguments[2]);

  if (strcmp(arguments[1], "encrypt") == 0) {
    check(blockciphers_file_encryptor(&file, &secret, NULL, false));
  } else {
    len = fread(input, 1, BLOCKCIPHERS_FILE_HEADER_LEN, stdin);
    check(blockciphers_file_decryptor(&file, &secret, input, len, 256 << 10));
  }
  while ((len = fread(input, 1, sizeof input, stdin)) > 0) {
    for (at = 0; at < len; at += taken) {
      write_what_is_ready();
      check(blockciphers_file_put(&file, input + at, len - at, &taken));
    }
  }
  if (ferror(stdin)) fail("cannot read");
  check(blockciphers_file_end(&file));
  write_what_is_ready();
  if (fflush(stdout) != 0) fail("cannot write");

  check(blockciphers_file_measure(&file, &cost));
  fprintf(stderr, "%llu bytes with %s on %s\n", (unsigned long long)cost.bytes, cost.cipher, cost.backend);
  blockciphers_file_close(&file);
  return 0;
}
