#include "common/base/json_writer.h"

#include <math.h>

#include "common/base/utf8.h"

static void append_quoted(buffer_t *out, const char *text)
{
    buffer_append_char(out, '"');
    for (size_t width; *text; text += width) {
        unsigned char byte = (unsigned char)*text;
        width = utf8_width(text);
        if (byte == '"' || byte == '\\') {
            buffer_append(out, (const char[]){'\\', *text}, 2);
        } else if (byte < 0x20) {
            static const char hex[] = "0123456789abcdef";
            const char escape[] = {'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]};
            buffer_append(out, escape, sizeof escape);
        } else if (width == 0) {
            /* A browser closes a socket on which any text is not UTF-8. */
            buffer_append_text(out, "?");
            width = 1;
        } else {
            buffer_append(out, text, width);
        }
    }
    buffer_append_char(out, '"');
}

static void begin_value(buffer_t *out, const char *key)
{
    if (out->size > 0 && out->data[out->size - 1] != '{' && out->data[out->size - 1] != '[')
        buffer_append_char(out, ',');
    if (key) {
        append_quoted(out, key);
        buffer_append_char(out, ':');
    }
}

void json_put_json(buffer_t *out, const char *key, const char *json)
{
    begin_value(out, key);
    buffer_append_text(out, json);
}

void json_begin_message(buffer_t *out, const char *type)
{
    buffer_truncate(out, 0);
    json_begin_object(out, NULL);
    json_put_string(out, "type", type);
}

void json_begin_object(buffer_t *out, const char *key)
{
    json_put_json(out, key, "{");
}

void json_end_object(buffer_t *out)
{
    buffer_append_char(out, '}');
}

void json_begin_array(buffer_t *out, const char *key)
{
    json_put_json(out, key, "[");
}

void json_end_array(buffer_t *out)
{
    buffer_append_char(out, ']');
}

void json_put_bool(buffer_t *out, const char *key, bool value)
{
    json_put_json(out, key, value ? "true" : "false");
}

void json_put_string(buffer_t *out, const char *key, const char *text)
{
    begin_value(out, key);
    if (text)
        append_quoted(out, text);
    else
        buffer_append_text(out, "null");
}

void json_put_number(buffer_t *out, const char *key, double value)
{
    json_put_rounded(out, key, value, JSON_DOUBLE_DIGITS);
}

void json_put_rounded(buffer_t *out, const char *key, double value, int digits)
{
    begin_value(out, key);
    if (isfinite(value))
        buffer_append_number(out, value, digits);
    else
        buffer_append_text(out, "null");
}

void json_put_vector(buffer_t *out, const char *key, const double vector[3], int digits)
{
    json_begin_array(out, key);
    for (int i = 0; i < 3; i++)
        json_put_rounded(out, NULL, vector[i], digits);
    json_end_array(out);
}
