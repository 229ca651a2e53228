/* A QEMU 7.2 plugin (API version 1) for a single-threaded ARM guest. From one call of sched_yield to the next
   it counts instructions, and then prints the count. With trace=FILE it also writes the words of those aarch64
   instructions there, and a zero after each run. Debian ships no plugin header, so the functions are declared here. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t qemu_plugin_tb_n_insns(void *block);
void *qemu_plugin_tb_get_insn(void *block, size_t index);
const void *qemu_plugin_insn_data(void *instruction);
void qemu_plugin_register_vcpu_tb_exec_inline(void *block, int op, void *counter, uint64_t amount);
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t id,
                                              void (*callback)(uint64_t, unsigned, int64_t, int64_t));

enum { YIELD_AARCH64 = 124, YIELD_ARM = 158 };

struct words {
  size_t len;
  uint32_t each[];
};

int qemu_plugin_version = 1;
static uint64_t count;
static bool is_counting;
static FILE *trace;

static void on_execute(unsigned cpu, void *data) {
  (void)cpu;
  const struct words *words = data;
  if (is_counting) fwrite(words->each, 4, words->len, trace);
}

static void on_translate(uint64_t id, void *block) {
  (void)id;
  size_t len = qemu_plugin_tb_n_insns(block);
  qemu_plugin_register_vcpu_tb_exec_inline(block, 0, &count, len);
  if (!trace) return;
  struct words *words = malloc(sizeof *words + 4 * len);
  if (!words) abort();
  words->len = len;
  for (size_t i = 0; i < len; i++) {
    memcpy(&words->each[i], qemu_plugin_insn_data(qemu_plugin_tb_get_insn(block, i)), 4);
  }
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_execute, 0, words);
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number, int64_t result) {
  (void)id, (void)cpu, (void)result;
  if (number != YIELD_AARCH64 && number != YIELD_ARM) return;
  if (is_counting) {
    fprintf(stderr, "%" PRIu64 "\n", count);
    if (trace) fwrite(&(uint32_t){0}, 4, 1, trace), fflush(trace);
  }
  is_counting = !is_counting;
  count = 0;
}

int qemu_plugin_install(uint64_t id, void *info, int argc, char **argv) {
  (void)info;
  if (argc > 0 && !(trace = fopen(argv[0] + strlen("trace="), "w"))) return 1;
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
  qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_call);
  return 0;
}
