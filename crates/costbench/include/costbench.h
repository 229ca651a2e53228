#ifndef COSTBENCH_H
#define COSTBENCH_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs costbench with `count` arguments, not counting a program name, and returns its exit status.
   `*report` receives the output, which includes its warnings. The messages follow if the run failed,
   or if it has no other output. Release it with free(). It is null if memory ran out. A run takes a
   while, so keep it off the main thread. */
int costbench_run(int count, const char *const *arguments, char **report);

/* Takes the fraction of the run that is done, and returns false to cancel it. */
typedef bool (*costbench_observer)(void *context, double fraction);

/* As costbench_run, with the output and the messages apart. Release both with free(). `observer` may
   be null. It is called between samples, on the calling thread. A cancelled run returns 1, and
   reports what it had measured. */
int costbench_run_observed(int count, const char *const *arguments, costbench_observer observer,
                           void *context, char **report, char **messages);

#ifdef __cplusplus
}
#endif

#endif
