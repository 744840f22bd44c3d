#include "server/compile/syntax.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/base/utf8.h"

#define WHITE_SPACE " \t\r\n"

static bool is_curly_quote(const char *text)
{
    static const char *const quotes[] = {"“", "”", "„", "‘", "’", "«", "»"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (starts_with(text, quotes[i]))
            return true;
    }
    return false;
}

static bool refuse_curly_quote(failure_t *err)
{
    return fail(err, "a curly quote; JSON needs straight double quotes (\")");
}

/* Bytes of the comment or odd space that starts `text`: 0 if none, SIZE_MAX if it never ends. */
static size_t filler_length(const char *text)
{
    if (starts_with(text, "//"))
        return strcspn(text, "\r\n");
    if (starts_with(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : SIZE_MAX;
    }
    if (starts_with(text, "\xef\xbb\xbf"))
        return 3;
    return starts_with(text, "\xc2\xa0") ? 2 : 0;
}

/* Moves `*cursor` from a string's opening quote to just past its closing one. */
static bool pass_string(char **cursor, failure_t *err)
{
    char *curly = NULL;
    char *at = *cursor + 1;
    while (*at != '"') {
        unsigned char byte = (unsigned char)*at;
        size_t width = byte < 0x80 ? 1 : utf8_width(at);
        if (byte == '\0' || byte == '\n' || byte == '\r') {
            *cursor = curly ? curly : *cursor;
            return curly ? refuse_curly_quote(err)
                         : fail(err, "this text has no closing quote on its line");
        }
        if (width == 0) {
            *cursor = at;
            return fail(err, "the file is not UTF-8 (is it Windows-1252?); save it as UTF-8");
        }
        if (byte == '\\') {
            bool unicode = at[1] == 'u' && strspn(at + 2, "0123456789abcdefABCDEF") >= 4;
            if (unicode ? starts_with(at, "\\u0000") : !at[1] || !strchr("\"\\/bfnrt", at[1])) {
                *cursor = at;
                return fail(err, unicode ? "text cannot hold \\u0000"
                                         : "a backslash that escapes nothing; in a path, write /");
            }
            width = 2;
        } else if (width > 1 && is_curly_quote(at)) {
            curly = at;
        }
        at += width;
    }
    /* A string closed with a curly quote runs on, and ends where the next one should begin. */
    const char *next = at + 1 + strspn(at + 1, " \t");
    bool ran_on = curly && !strchr(",:]}\r\n", *next) && filler_length(next) == 0;
    *cursor = ran_on ? curly : at + 1;
    return !ran_on || refuse_curly_quote(err);
}

static bool clean(char **cursor, failure_t *err)
{
    char *last = NULL;  /* the last character that means anything */
    char *comma = NULL; /* that character, if it is a comma after a value */
    int depth = 0;
    for (char *at; *(at = *cursor);) {
        size_t filler = *at == '/' || (*at & 0x80) ? filler_length(at) : 0;
        if (filler == SIZE_MAX)
            return fail(err, "this comment has no closing */");
        if ((unsigned char)*at <= ' ') /* cJSON takes any control character for a space */
            filler = 1;
        if (filler > 0) {
            memset(at, ' ', filler);
            *cursor += filler;
            continue;
        }
        if (*at == '"' && !pass_string(cursor, err))
            return false;
        if ((*at == '{' || *at == '[') && ++depth > SYNTAX_MAX_DEPTH)
            return fail(err, "nested more than %d deep", SYNTAX_MAX_DEPTH);
        if (*at == '}' || *at == ']') {
            depth -= depth > 0;
            if (comma)
                *comma = ' ';
        }
        comma = *at == ',' && last && !strchr("{[,:", *last) ? at : NULL;
        last = at;
        *cursor += *at != '"';
    }
    return true;
}

bool syntax_clean(char *text, size_t size, size_t *offset, failure_t *err)
{
    *offset = 0;
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        (size >= 2 && !text[0] != !text[1]))
        return fail(err, "the file is UTF-16; save it as UTF-8");
    if (starts_with(text, "{\\rtf"))
        return fail(err, "the file is rich text (RTF); save it as plain text");
    if (strlen(text) < size)
        return fail(err, "the file is not text: it holds a zero byte");

    char *cursor = text;
    bool cleaned = clean(&cursor, err);
    *offset = (size_t)(cursor - text);
    return cleaned;
}

/* Walks the text until the wanted value or a mistake. Either stops it with `false`. */
typedef struct {
    const char *text, *at;
    const char *key; /* of the value being walked */
    size_t values_left;
    failure_t *err;
} walker_t;

static bool take(walker_t *walker, char mark)
{
    walker->at += strspn(walker->at, WHITE_SPACE);
    bool found = *walker->at == mark;
    walker->at += found;
    return found;
}

static bool unexpected(const walker_t *walker, const char *expected)
{
    const char *at = walker->at;
    failure_t *err = walker->err;
    size_t word = strcspn(at, WHITE_SPACE ",:{}[]\"");
    if (!*at)
        return fail(err, "expected %s, but the file ends", expected);
    if (is_curly_quote(at))
        return refuse_curly_quote(err);
    if (*at == '\'')
        return fail(err, "a single quote; JSON needs double quotes (\")");
    if (starts_with(at, "```"))
        return fail(err, "a Markdown fence; remove the lines that start with ```");
    if (*at == '#')
        return fail(err, "a comment starts with //, and a colour needs quotes: \"#d9a441\"");
    if (at - walker->text >= 2 && isdigit((unsigned char)*at) && at[-1] == ',' &&
        isdigit((unsigned char)at[-2]))
        return fail(err, "a decimal comma; write numbers with a point, as in 0.5");
    if (*at == '.' && isdigit((unsigned char)at[1]))
        return fail(err, "a number needs a digit before its point, as in 0.5");
    if (word > 0 && (isalpha((unsigned char)*at) || strchr("*/+-^(", *at)))
        return fail(err, "expected %s, got %.*s; names and formulas need double quotes", expected,
                    word < 32 ? (int)word : 32, at);
    return fail(err, "expected %s, got %.*s", expected, (int)utf8_width(at), at);
}

static bool walk_string(walker_t *walker)
{
    if (!take(walker, '"'))
        return false;
    while (*walker->at != '"')
        walker->at += *walker->at == '\\' ? 2 : 1;
    walker->at++;
    return true;
}

static bool walk_value(walker_t *walker);

static bool walk_members(walker_t *walker)
{
    do {
        walker->at += strspn(walker->at, WHITE_SPACE);
        walker->key = walker->at;
        if (!walk_string(walker))
            return unexpected(walker, "a key in double quotes");
        if (!take(walker, ':'))
            return unexpected(walker, "\":\"");
        if (!walk_value(walker))
            return false;
    } while (take(walker, ','));
    return take(walker, '}') || unexpected(walker, "\",\" or \"}\"");
}

static bool walk_items(walker_t *walker)
{
    do {
        walker->key = NULL;
        if (!walk_value(walker))
            return false;
    } while (take(walker, ','));
    return take(walker, ']') || unexpected(walker, "\",\" or \"]\"");
}

static bool walk_value(walker_t *walker)
{
    walker->at += strspn(walker->at, WHITE_SPACE);
    if (walker->values_left-- == 0)
        return false;
    if (take(walker, '{'))
        return take(walker, '}') || walk_members(walker);
    if (take(walker, '['))
        return take(walker, ']') || walk_items(walker);
    if (walk_string(walker))
        return true;

    const char *start = walker->at;
    /* cJSON reads -.5, though not .5 */
    if (isdigit((unsigned char)start[starts_with(start, "-.") ? 2 : *start == '-']))
        walker->at += strspn(start, "0123456789.eE+-");
    else if (starts_with(start, "true") || starts_with(start, "null"))
        walker->at += 4;
    else if (starts_with(start, "false"))
        walker->at += 5;
    return walker->at > start || unexpected(walker, "a value");
}

size_t syntax_explain(const char *text, failure_t *err)
{
    walker_t walker = {.text = text, .at = text, .values_left = SIZE_MAX, .err = err};
    if (!text[strspn(text, WHITE_SPACE)]) {
        failure_set(err, "the file is empty; a scene is at least {\"nodes\": []}");
        return 0;
    }
    if (walk_value(&walker)) {
        walker.at += strspn(walker.at, WHITE_SPACE);
        if (!*walker.at)
            return SIZE_MAX;
        unexpected(&walker, "the end of the file");
    }
    return (size_t)(walker.at - text);
}

size_t syntax_locate(const char *text, size_t value_number, bool key)
{
    failure_t unused;
    walker_t walker = {.text = text, .at = text, .values_left = value_number, .err = &unused};
    walk_value(&walker);
    return (size_t)((key && walker.key ? walker.key : walker.at) - text);
}
