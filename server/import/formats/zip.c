#include "server/import/formats/zip.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

/* Offsets within the header that comes before each file. */
enum { METHOD = 8, SIZE = 18, NAME_LENGTH = 26, EXTRA_LENGTH = 28, NAME = 30 };

static size_t number_at(const char *bytes, size_t width)
{
    uint32_t number = 0;
    memcpy(&number, bytes, width);
    return number;
}

static bool inflate_all(const char *bytes, size_t size, buffer_t *out)
{
    enum { PIECE = 1 << 20 };
    z_stream stream = {.next_in = (Bytef *)bytes, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, -MAX_WBITS);
    while (status == Z_OK) {
        stream.next_out = buffer_extend(out, PIECE);
        stream.avail_out = PIECE;
        status = inflate(&stream, Z_NO_FLUSH);
        buffer_truncate(out, out->size - stream.avail_out);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

/* A deflated stream marks its own end, so neither the directory nor Zip64's sizes are needed. */
bool zip_read(const buffer_t *archive, const char *name, buffer_t *out)
{
    const char *end = archive->data + archive->size;
    size_t length = strlen(name);
    for (const char *at = archive->data; (at = memmem(at, (size_t)(end - at), "PK\3\4", 4)); at++) {
        size_t left = (size_t)(end - at);
        if (left < NAME + length || number_at(at + NAME_LENGTH, 2) != length ||
            strncasecmp(at + NAME, name, length) != 0)
            continue;
        size_t start = NAME + length + number_at(at + EXTRA_LENGTH, 2);
        if (start > left)
            return false;
        if (number_at(at + METHOD, 2) == Z_DEFLATED)
            return inflate_all(at + start, left - start, out);

        /* A stored file whose size comes after it runs to the next signature. */
        size_t size = number_at(at + SIZE, 4);
        const char *next = memmem(at + start, left - start, "PK\7\10", 4);
        if (size == 0 || size > left - start)
            size = next ? (size_t)(next - at) - start : left - start;
        buffer_append(out, at + start, size);
        return true;
    }
    return false;
}
