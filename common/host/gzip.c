#include "common/host/gzip.h"

#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>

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

bool gzip_expand(const void *bytes, size_t size, size_t limit, buffer_t *out)
{
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, GZIP_WINDOW);
    while (status == Z_OK && stream.total_out <= limit) {
        stream.avail_out = CHUNK;
        stream.next_out = buffer_extend(out, CHUNK);
        status = inflate(&stream, Z_NO_FLUSH);
        buffer_truncate(out, out->size - stream.avail_out);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.total_out <= limit;
}
