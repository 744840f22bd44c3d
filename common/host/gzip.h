/* gzip, through zlib. Like everything in this folder, it is for the native programs only. */
#ifndef COMMON_HOST_GZIP_H
#define COMMON_HOST_GZIP_H

#include <stdbool.h>

#include "common/base/buffer.h"

/* Both append to `out`. `level` is from 1 (quick) to 9 (small). */
void gzip_compress(const void *bytes, size_t size, int level, buffer_t *out);

/* Returns false if the data is damaged, or would expand past `limit` bytes. */
bool gzip_expand(const void *bytes, size_t size, size_t limit, buffer_t *out);

#endif
