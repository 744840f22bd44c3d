/* Command lines of the benchmark programs. A benchmark that cannot go on has nothing to save, so
 * here and in the rest of this folder a failure ends the program, through errx(). */
#ifndef TESTS_BENCH_LIB_ARGUMENTS_H
#define TESTS_BENCH_LIB_ARGUMENTS_H

#include "client/native/link.h"

/* Above zero, and at most `most`. */
double argument_number(const char *text, double most);

/* The monotonic time, that many seconds from now. No program runs for more than ten minutes. */
double argument_deadline(const char *text);

/* Refuses any host but 127.0.0.1. */
link_t argument_link(const char *text);

#endif
