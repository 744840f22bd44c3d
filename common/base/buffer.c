#include "common/base/buffer.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

buffer_t buffer_of_zeroes(size_t size)
{
    return (buffer_t){.data = memory_alloc(size + 1, 1), .size = size, .capacity = size + 1};
}

void buffer_free(buffer_t *buffer)
{
    free(buffer->data);
    *buffer = (buffer_t){0};
}

void buffer_truncate(buffer_t *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

static void make_room(buffer_t *buffer, size_t needed)
{
    buffer->capacity = needed > 2 * buffer->capacity ? needed + 64 : 2 * buffer->capacity;
    buffer->data = memory_resize(buffer->data, buffer->capacity);
}

static inline char *grow(buffer_t *buffer, size_t size)
{
    size_t needed = buffer->size + size + 1;
    if (!buffer->data || needed > buffer->capacity)
        make_room(buffer, needed);
    char *added = buffer->data + buffer->size;
    buffer->size += size;
    added[size] = '\0';
    return added;
}

void *buffer_extend(buffer_t *buffer, size_t size)
{
    return memset(grow(buffer, size), 0, size);
}

void buffer_append(buffer_t *buffer, const void *bytes, size_t size)
{
    if (size > 0)
        memcpy(grow(buffer, size), bytes, size);
}

void buffer_append_char(buffer_t *buffer, char byte)
{
    *grow(buffer, 1) = byte;
}

void buffer_append_text(buffer_t *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

void buffer_list_text(buffer_t *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text) + 1);
}

bool buffer_equals(const buffer_t *a, const buffer_t *b)
{
    return a->size == b->size && memcmp(buffer_text(a), buffer_text(b), a->size) == 0;
}

const char *buffer_text(const buffer_t *buffer)
{
    return buffer->data ? buffer->data : "";
}

/* Writes whole / 10^decimals, without trailing zeros after the point. */
static void append_fixed(buffer_t *buffer, uint64_t whole, int decimals)
{
    for (; decimals > 0 && whole % 10 == 0; decimals--)
        whole /= 10;

    int length = decimals + 1;
    for (uint64_t rest = whole, place = 1; (rest /= 10) > 0; place++)
        length += place > (uint64_t)decimals;
    length += decimals > 0;
    char *text = grow(buffer, (size_t)length);
    for (int place = 0; length > 0; place++, whole /= 10) {
        if (place == decimals && place > 0)
            text[--length] = '.';
        text[--length] = (char)('0' + whole % 10);
    }
}

void buffer_append_number(buffer_t *buffer, double value, int digits)
{
    if (value < 0)
        buffer_append_char(buffer, '-');
    value = fabs(value);
    if (value < 1e15 && value == (double)(int64_t)value) {
        append_fixed(buffer, (uint64_t)(int64_t)value, 0);
        return;
    }

    int exponent = 0;
    if (value < 1e-5 || value >= 1e15) {
        for (; value < 1; exponent--)
            value *= 10;
        for (; value >= 10; exponent++)
            value /= 10;
    }

    double least_whole = 1;
    for (int i = 1; i < digits; i++)
        least_whole *= 10;
    double scale = 1;
    int decimals = 0;
    for (; value * scale < least_whole; decimals++)
        scale *= 10;
    append_fixed(buffer, (uint64_t)round(value * scale), decimals);

    if (exponent != 0) {
        buffer_append_text(buffer, exponent < 0 ? "e-" : "e");
        append_fixed(buffer, (uint64_t)abs(exponent), 0);
    }
}
