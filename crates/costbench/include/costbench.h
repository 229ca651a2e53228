#ifndef COSTBENCH_H
#define COSTBENCH_H

#ifdef __cplusplus
extern "C" {
#endif

/* Runs costbench with `count` arguments, not counting a program name, and returns its exit status.
   `*report` receives the output, followed by any messages if the run failed. Release it with
   free(). It is null if memory ran out. A run takes a while, so keep it off the main thread. */
int costbench_run(int count, const char *const *arguments, char **report);

#ifdef __cplusplus
}
#endif

#endif
