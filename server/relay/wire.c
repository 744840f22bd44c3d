#include "server/relay/wire.h"

#include "common/base/json_writer.h"
#include "common/base/utf8.h"

wire_message_t wire_unseal(const buffer_t *bytes)
{
    const char *text = buffer_text(bytes);
    size_t size = strlen(text);
    size_t skipped = size < bytes->size ? size + 1 : size;
    return (wire_message_t){utf8_is_valid(text, size) ? json_parse(text, size, NULL) : NULL,
                            {(char *)text + skipped, bytes->size - skipped}};
}

void wire_seal(buffer_t *message, const char *tail, size_t size)
{
    json_end_object(message);
    buffer_extend(message, size > 0);
    buffer_append(message, tail, size);
}

uint32_t wire_count(const json_t *head, const char *key)
{
    double number = json_number(json_get(head, key));
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

void line_write(const line_t *line, buffer_t *message)
{
    json_put_number(message, "line", line->number);
    json_put_number(message, "sent", line->sent);
}

void line_write_frame(line_t *line, uint32_t id, frame_kind_t kind, buffer_t *message)
{
    line->sent++;
    line_write(line, message);
    json_put_number(message, "id", id);
    json_put_number(message, "kind", kind);
}

line_status_t line_check(line_t *line, const json_t *head)
{
    if (wire_count(head, "line") != line->number)
        return LINE_OTHER;
    uint32_t expected = line->received + json_is_text(json_get(head, "type"), "frame");
    if (wire_count(head, "sent") != expected)
        return LINE_BROKEN;
    line->received = expected;
    return LINE_SOUND;
}
