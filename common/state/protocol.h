/* How courses travel from the server to its clients. docs/protocol.md describes the messages. */
#ifndef COMMON_STATE_PROTOCOL_H
#define COMMON_STATE_PROTOCOL_H

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/state/state.h"

enum {
    PROTOCOL_VERSION = 1,
    PROTOCOL_MAX_MESSAGE = 16384, /* bytes, from a client */
    PROTOCOL_ASSET_NAME = 48,     /* bytes, with the NUL */
};

/* Adds the member "courses", with the channels marked changed. */
void protocol_write_courses(const state_t *state, buffer_t *out);

/* Likewise, with the first so many channels. */
void protocol_write_first_courses(const state_t *state, uint32_t count, buffer_t *out);

/* Whether `next` is `previous` at a new resting place, which the short `move` message can say. */
bool protocol_is_move(const course_t *previous, const course_t *next);

/* The `move` message for the channels marked changed, with `digits[channel]` digits each. */
void protocol_write_move(const state_t *state, const int digits[CHANNEL_MAX], buffer_t *out);

/* Applies the courses of a `state`, `change` or `move` message, and marks them changed. Returns
 * false if it is malformed, when the state may be partly changed. */
bool protocol_read_courses(const json_t *message, state_t *state);

#endif
