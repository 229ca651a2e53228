/* A QEMU 7.2 plugin (API version 1) that counts the instructions of a single-threaded guest.
   Debian ships no plugin header, so the four functions are declared here. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

size_t qemu_plugin_tb_n_insns(void *block);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int op, void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);

int qemu_plugin_version = 1;
static uint64_t count;

static void on_translate(uint64_t id, void *block) {
  (void)id;
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &count, qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, void *data) {
  (void)id, (void)data;
  fprintf(stderr, "instructions %" PRIu64 "\n", count);
}

int qemu_plugin_install(uint64_t id, void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_atexit_cb(id, report, 0);
  return 0;
}
