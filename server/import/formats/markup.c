#include "server/import/formats/markup.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

#define SPACES " \t\r\n"

/* The next ">" that is outside quotes, or the end of the text. */
static const char *find_tag_end(const char *at)
{
    for (; *at && *at != '>'; at++) {
        const char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        at = closing ? closing : at;
    }
    return at;
}

bool tag_next(tag_t *tag)
{
    const char *at = strchr(tag->end, '<');
    while (at && at[1] == '!') {
        at = strstr(at, at[2] == '-' ? "-->" : at[2] == '[' ? "]]>" : ">");
        at = at ? strchr(at, '<') : NULL;
    }
    if (!at || !at[1])
        return false;
    const char *attributes = at + 2 + strcspn(at + 2, SPACES "/>");
    const char *colon = at[1] == '/' ? NULL : memchr(at, ':', (size_t)(attributes - at));
    const char *end = find_tag_end(attributes);
    if (*end)
        *tag = (tag_t){(colon ? colon : at) + 1, attributes, end + 1};
    return *end;
}

bool tag_is(const tag_t *tag, const char *name)
{
    size_t length = (size_t)(tag->attributes - tag->name);
    return strncmp(tag->name, name, length) == 0 && name[length] == '\0';
}

const char *tag_find(const tag_t *tag, const char *attribute)
{
    size_t length = strlen(attribute);
    for (const char *at = tag->attributes; at < tag->end;) {
        const char *name = at + strspn(at, SPACES);
        const char *quote = name + strcspn(name, "\"'>");
        if (*quote == '>' || !*quote || !(at = strchr(quote + 1, *quote)))
            return NULL;
        if (strncmp(name, attribute, length) == 0 && strchr(SPACES "=", name[length]))
            return quote + 1;
        at++;
    }
    return NULL;
}

static char *put_utf8(char *out, unsigned long code)
{
    int tails = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(tails ? 0xff80 >> tails | code >> 6 * tails : code);
    while (tails-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * tails & 0x3f));
    return out;
}

/* The character that an entity at `at` stands for, or 0. */
static unsigned long read_entity(const char *at)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    static const unsigned char characters[] = "&<>\"'";
    if (at[0] == '&' && at[1] == '#' && strchr(at, ';'))
        return at[2] == 'x' ? strtoul(at + 3, NULL, 16) : strtoul(at + 2, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (strncmp(at, entities[i], strlen(entities[i])) == 0)
            return characters[i];
    }
    return 0;
}

char *tag_text(const tag_t *tag, const char *attribute)
{
    const char *value = tag_find(tag, attribute);
    if (!value)
        return NULL;
    char *text = memory_copy(value, (size_t)(strchr(value, value[-1]) - value));
    char *out = text;
    for (const char *at = text; *at; at++) {
        unsigned long code = read_entity(at);
        if (code) {
            at = strchr(at, ';');
            out = put_utf8(out, code);
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    return text;
}

long tag_number(const tag_t *tag, const char *attribute, long usual)
{
    const char *value = tag_find(tag, attribute);
    return value ? strtol(value, NULL, 10) : usual;
}
