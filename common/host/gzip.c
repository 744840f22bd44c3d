#include "common/host/gzip.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

#include "common/base/memory.h"

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, CHUNK = 1 << 16 };

void gzip_compress(const void *bytes, size_t size, int level, buffer_t *out)
{
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    if (deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        abort(); /* out of memory */
    stream.avail_out = (uInt)deflateBound(&stream, size);
    stream.next_out = buffer_extend(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    buffer_truncate(out, out->size - stream.avail_out);
    deflateEnd(&stream);
}

struct gzip_stream {
    z_stream z;
};

gzip_stream_t *gzip_stream_create(void)
{
    gzip_stream_t *stream = memory_alloc(1, sizeof *stream);
    if (inflateInit2(&stream->z, GZIP_WINDOW) != Z_OK)
        abort(); /* out of memory */
    return stream;
}

void gzip_stream_destroy(gzip_stream_t *stream)
{
    if (stream)
        inflateEnd(&stream->z);
    free(stream);
}

gzip_status_t gzip_stream_feed(gzip_stream_t *stream, const void *bytes, size_t size, size_t limit,
                               buffer_t *out)
{
    z_stream *z = &stream->z;
    z->next_in = bytes;
    z->avail_in = (uInt)size;
    int status;
    do {
        z->avail_out = CHUNK;
        z->next_out = buffer_extend(out, CHUNK);
        status = inflate(z, Z_NO_FLUSH);
        buffer_truncate(out, out->size - z->avail_out);
    } while (status == Z_OK && z->avail_out == 0 && out->size <= limit);
    if (out->size > limit || (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END))
        return GZIP_DAMAGED;
    return status == Z_STREAM_END ? GZIP_END : GZIP_MORE;
}

bool gzip_expand(const void *bytes, size_t size, size_t limit, buffer_t *out)
{
    gzip_stream_t *stream = gzip_stream_create();
    gzip_status_t status = gzip_stream_feed(stream, bytes, size, limit, out);
    gzip_stream_destroy(stream);
    return status == GZIP_END;
}

size_t gzip_expanded_size(const void *bytes, size_t size)
{
    uint32_t stated = 0;
    if (size >= sizeof stated)
        memcpy(&stated, (const char *)bytes + size - sizeof stated, sizeof stated);
    return stated;
}
