/* The messages that change things, whether they came by WebSocket or by POST. This is the one
 * place that checks who may send what. docs/protocol.md describes them. */
#ifndef SERVER_ROOM_COMMAND_H
#define SERVER_ROOM_COMMAND_H

#include "common/base/json.h"
#include "server/room/room.h"

/* Parses a message from a client: an object with a "type". `text` ends with a NUL, which `size`
 * does not count. Returns NULL on failure. */
json_t *command_parse(const char *text, size_t size, failure_t *err);

/* A NULL session is a POST that carried the key. A refused message changes nothing. */
bool command_run(room_t *room, session_t *session, const json_t *message, double now_s,
                 failure_t *err);

/* Readers of a message's fields. A missing field leaves `out` as it is. */
bool field_number(const json_t *message, const char *key, double min, double max, double *out,
                  failure_t *err);
bool field_flag(const json_t *message, const char *key, bool *out, failure_t *err);
bool field_sequence(const json_t *message, uint32_t *out, failure_t *err);

#endif
