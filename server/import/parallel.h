/* Spreads independent pieces of work over the processor's cores. */
#ifndef SERVER_IMPORT_PARALLEL_H
#define SERVER_IMPORT_PARALLEL_H

#include <stddef.h>

/* Calls `work` once for each index, and returns when all are done. */
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

#endif
