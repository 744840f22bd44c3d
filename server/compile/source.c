#include "server/compile/source.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/buffer.h"
#include "common/base/memory.h"
#include "server/compile/syntax.h"

static void place_at_offset(const source_t *source, size_t offset, failure_t *message)
{
    const char *text = source->original;
    size_t line = 1;
    size_t column = 1;
    size_t first = offset >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t i = first; i < offset; i++) {
        bool line_ends = text[i] == '\n' || text[i] == '\r';
        line += line_ends && !(text[i] == '\n' && i > 0 && text[i - 1] == '\r');
        column = line_ends ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    failure_set(message, "%s:%zu:%zu: %s", source->name, line, column, message->message);
}

bool source_parse(source_t *source, const char *name, const char *bytes, size_t size,
                  failure_t *err)
{
    *source = (source_t){.name = name, .original = bytes, .text = memory_copy(bytes, size)};
    size_t offset;
    if (syntax_clean(source->text, size, &offset, err)) {
        size_t stopped_at;
        source->root = json_parse(source->text, size, &stopped_at);
        if (source->root)
            return true;
        offset = syntax_explain(source->text, err);
        if (offset == SIZE_MAX) {
            offset = stopped_at;
            failure_set(err, "a malformed number or \\u escape");
        }
    }
    place_at_offset(source, offset, err);
    return false;
}

void source_free(source_t *source)
{
    json_free(source->root);
    free(source->text);
}

/* Counts the values before `wanted`, and leaves its path in `path`. */
static bool find(const json_t *value, const json_t *wanted, size_t *number, buffer_t *path)
{
    if (value == wanted)
        return true;
    ++*number;
    size_t length = path->size;
    double index = 0;
    JSON_FOR_EACH (item, value) {
        if (json_key(item)) {
            buffer_append_text(path, length ? "." : "");
            buffer_append(path, json_key(item), strnlen(json_key(item), 40));
        } else {
            buffer_append_text(path, "[");
            buffer_append_number(path, index++, 15);
            buffer_append_text(path, "]");
        }
        if (find(item, wanted, number, path))
            return true;
        buffer_truncate(path, length);
    }
    return false;
}

void source_place(const source_t *source, const json_t *value, long place, failure_t *message)
{
    enum { LONGEST_PATH = 120 };
    size_t number = 0;
    buffer_t path = {0};
    find(source->root, value, &number, &path);
    if (path.size > LONGEST_PATH)
        failure_set(message, "...%s: %s", path.data + path.size - LONGEST_PATH, message->message);
    else if (path.size > 0)
        failure_set(message, "%s: %s", path.data, message->message);
    buffer_free(&path);

    size_t offset = syntax_locate(source->text, number, place == SOURCE_AT_KEY);
    /* Past an escape, the string's bytes are no longer the file's. */
    if (place >= 0 && strcspn(source->text + offset + 1, "\\\"") >= (size_t)place)
        offset += 1 + (size_t)place;
    place_at_offset(source, offset, message);
}
