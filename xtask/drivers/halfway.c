/* Preloaded by `cargo xtask test-languages`. Once a program has written a megabyte to a file, this runs the shell
   command in HALFWAY. If that fails, so does the write, as on a full disk. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* A JVM first writes its native library to another folder. */
static int is_in_the_case(int file) {
  char link[32], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/case/");
}

ssize_t write(int file, const void *bytes, size_t len) {
  static int has_run;
  const char *action = getenv("HALFWAY");
  if (action && file > 2 && is_in_the_case(file) && lseek(file, 0, SEEK_CUR) >= 1 << 20 && !__sync_lock_test_and_set(&has_run, 1)) {
    int status;
    pid_t shell = vfork();
    if (shell == 0) _exit(execlp("env", "env", "-u", "LD_PRELOAD", "sh", "-c", action, (char *)NULL));
    if (waitpid(shell, &status, 0) != shell || status != 0) return errno = ENOSPC, -1;
  }
  return syscall(SYS_write, file, bytes, len);
}
