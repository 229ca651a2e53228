/* A QEMU 7.2 plugin (API version 1) that counts the instructions of a single-threaded ARM guest, and
   prints the count whenever the guest calls sched_yield. Debian ships no plugin header, so the four
   functions are declared here. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

size_t qemu_plugin_tb_n_insns(void *block);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int op, void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id,
                                              void (*callback)(uint64_t, unsigned, int64_t, int64_t));

enum { YIELD_AARCH64 = 124, YIELD_ARM = 158 };

int qemu_plugin_version = 1;
static uint64_t count;

static void on_translate(uint64_t id, void *block) {
  (void)id;
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &count, qemu_plugin_tb_n_insns(block));
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number, int64_t result) {
  (void)id, (void)cpu, (void)result;
  if (number == YIELD_AARCH64 || number == YIELD_ARM) {
    fprintf(stderr, "%" PRIu64 "\n", count);
    count = 0;
  }
}

int qemu_plugin_install(uint64_t id, void *info, int argc, char **argv) {
  (void)info, (void)argc, (void)argv;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_call);
  return 0;
}
