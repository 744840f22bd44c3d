#include "client/core/teach/words.h"

#include <math.h>
#include <string.h>

#include "common/base/buffer.h"
#include "common/base/utf8.h"

enum { NAME_COLUMNS = 18 };

/* By its first byte: accents that combine take no room, and East Asian scripts and emoji double. */
static int columns_of(char first)
{
    unsigned char byte = (unsigned char)first;
    if ((byte & 0xc0) == 0x80 || byte == 0xcc)
        return 0;
    return byte >= 0xe3 ? 2 : 1;
}

int words_columns(const char *text, size_t size)
{
    int columns = 0;
    for (size_t i = 0; i < size; i++)
        columns += columns_of(text[i]);
    return columns + (size > 0 && columns_of(text[0]) == 0); /* an accent with no letter */
}

words_t words_shortened(const char *text, int columns)
{
    static const char ellipsis[] = "…";
    words_t words = {0};
    size_t size = strlen(text);
    bool whole = size < WORDS_MAX && words_columns(text, size) <= columns;
    while (!whole && size > 0 &&
           (size + sizeof ellipsis > WORDS_MAX || words_columns(text, size) >= columns ||
            (text[size] & 0xc0) == 0x80))
        size--;
    memcpy(words.text, text, size);
    if (!whole)
        memcpy(words.text + size, ellipsis, sizeof ellipsis);
    utf8_make_printable(words.text);
    return words;
}

words_t words_joined(const char *first, const char *second)
{
    words_t words = {0};
    size_t size = strnlen(first, WORDS_MAX - 1);
    memcpy(words.text, first, size);
    if (size + strlen(second) < WORDS_MAX)
        memcpy(words.text + size, second, strlen(second));
    return words;
}

static words_t with_exponent(double value)
{
    double exponent = floor(log(fabs(value) / 0.95) / log(10));
    words_t digit = words_fixed(value / pow(10, exponent), 0);
    return words_joined(words_joined(digit.text, "e").text, words_fixed(exponent, 0).text);
}

words_t words_fixed(double value, int decimals)
{
    if (!isfinite(value))
        return (words_t){"?"};
    if (fabs(value) >= 1e9)
        return with_exponent(value);
    uint64_t digits = (uint64_t)round(fabs(value) * pow(10, decimals));
    bool negative = value < 0 && digits > 0;
    char text[WORDS_MAX] = "";
    char *first = text + sizeof text - 1;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--first = '.';
        *--first = (char)('0' + digits % 10);
    }
    return words_joined(negative ? "-" : "", first);
}

words_t words_entry(double value, double peers)
{
    if (peers < 0.05 && fabs(value) > peers / 200 && fabs(value) > 1e-9)
        return with_exponent(value);
    for (int decimals = 2; decimals >= 0; decimals--) {
        words_t words = words_fixed(value, decimals);
        if (strlen(words.text) <= NUMBER_COLUMNS)
            return words;
    }
    return with_exponent(value);
}

words_t words_node(const scene_t *scene, uint32_t id)
{
    const node_t *node = scene_node_of(scene, id);
    char name[SCENE_MAX_COPY_NAME];
    scene_name_copy(scene, node, id - node->first_id, name);
    return words_shortened(name, NAME_COLUMNS);
}
