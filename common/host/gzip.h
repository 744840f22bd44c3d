/* gzip, through zlib. Like everything in this folder, it is for the native programs only. */
#ifndef COMMON_HOST_GZIP_H
#define COMMON_HOST_GZIP_H

#include <stdbool.h>

#include "common/base/buffer.h"

/* Both append to `out`. `level` is from 1 (quick) to 9 (small). */
void gzip_compress(const void *bytes, size_t size, int level, buffer_t *out);

/* Returns false if the data is damaged, or would expand past `limit` bytes. */
bool gzip_expand(const void *bytes, size_t size, size_t limit, buffer_t *out);

/* What the data says of itself, which is right for up to 4 GB. */
size_t gzip_expanded_size(const void *bytes, size_t size);

/* Expands data that comes, or is wanted, a piece at a time. */
typedef struct gzip_stream gzip_stream_t;

typedef enum { GZIP_MORE, GZIP_END, GZIP_DAMAGED } gzip_status_t;

gzip_stream_t *gzip_stream_create(void);
void gzip_stream_destroy(gzip_stream_t *stream);

/* Appends what the next piece holds. It is damaged if `out` would grow past `limit` bytes. */
gzip_status_t gzip_stream_feed(gzip_stream_t *stream, const void *bytes, size_t size, size_t limit,
                               buffer_t *out);

#endif
