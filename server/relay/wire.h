/* What a server and its relays say to each other. docs/relays.md lists the subjects and messages. A
 * message is a JSON object, which a NUL and a tail of any bytes may follow. */
#ifndef SERVER_RELAY_WIRE_H
#define SERVER_RELAY_WIRE_H

#include "server/room/relayed.h"

#define WIRE_ROOT "scenecast"
#define WIRE_NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

#define WIRE_BEAT_S 0.5    /* each end speaks at least so often */
#define WIRE_SILENCE_S 5.0 /* and is given up after this, which outlasts a NATS fail-over */

enum {
    WIRE_VERSION = 1,
    WIRE_MAX_NAME = 64, /* bytes of a space's or a relay's name, with the NUL */
    WIRE_MAX_SUBJECT = 192,
    WIRE_PIECE_BYTES = 32 << 10, /* small, so that a change never waits long behind an asset */
};

/* Where messages go. One may be lost, but none overtakes another. */
typedef struct {
    void (*publish)(void *context, const char *subject, const buffer_t *message);
    void *context;
} postbox_t;

typedef struct {
    json_t *head;
    buffer_t tail; /* borrowed; a NUL follows it */
} wire_message_t;

/* Free its head, which is NULL if it is malformed. */
wire_message_t wire_unseal(const buffer_t *bytes);

/* Closes the object that is open in `message`, and adds the tail if there is one. */
void wire_seal(buffer_t *message, const char *tail, size_t size);

/* Missing, or out of range, is 0. */
uint32_t wire_count(const json_t *head, const char *key);

/* Counts the frames between one relay's sessions and their stand-ins. A lost one may have been a
 * key's release, so then both ends drop those sessions, and the server numbers a new line. */
typedef struct {
    uint32_t number, sent, received;
} line_t;

/* Adds to an open message. A frame counts; a probe or its answer only tells the count. */
void line_write(const line_t *line, buffer_t *message);
void line_write_frame(line_t *line, uint32_t id, frame_kind_t kind, buffer_t *message);

typedef enum { LINE_SOUND, LINE_OTHER, LINE_BROKEN } line_status_t;
line_status_t line_check(line_t *line, const json_t *head);

#endif
