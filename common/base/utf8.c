#include "common/base/utf8.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

size_t utf8_width(const char *text)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;

    size_t width = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = bytes[0] & (0x7fU >> width);
    for (size_t i = 1; i < width; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least_code[width] || code > 0x10ffff || surrogate ? 0 : width;
}

static bool is_control(const unsigned char *bytes)
{
    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

bool utf8_is_valid(const char *text, size_t size)
{
    size_t at = 0;
    for (size_t width; at < size && (width = utf8_width(text + at)) > 0;)
        at += width;
    return at == size;
}

void utf8_make_printable(char *text)
{
    while (*text) {
        size_t width = utf8_width(text);
        if (width == 0 || is_control((const unsigned char *)text)) {
            width = width ? width : 1;
            memset(text, '?', width);
        }
        text += width;
    }
}
