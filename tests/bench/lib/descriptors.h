/* Room for a crowd's sockets. */
#ifndef TESTS_BENCH_LIB_DESCRIPTORS_H
#define TESTS_BENCH_LIB_DESCRIPTORS_H

#include <sys/resource.h>

enum { CROWD_MAX = 10000 };

/* The usual soft limit is 1,024. */
static inline void descriptors_raise_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

#endif
