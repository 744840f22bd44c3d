/* Just enough of a WebSocket client for a server on loopback, cheap enough that thousands
 * of them leave the machine to the server. Calls block. */
#ifndef TESTS_BENCH_LIB_WIRE_H
#define TESTS_BENCH_LIB_WIRE_H

#include <stdint.h>

#include "client/native/link.h"
#include "common/base/buffer.h"
#include "common/base/json.h"

typedef struct {
    int fd;
    bool upgraded; /* the server has accepted the handshake, so messages may be sent */
    bool fallible; /* a lost connection is for the caller to deal with */
    buffer_t incoming;
    size_t taken;
} wire_t;

/* Connects, and sends the handshake. */
void wire_open(wire_t *wire, const link_t *link);

/* Likewise, for a fallible wire. Close it whatever this returns. */
bool wire_try_open(wire_t *wire, const link_t *link);
void wire_close(wire_t *wire);

/* At most 125 bytes. */
void wire_send(const wire_t *wire, const char *text, size_t size);

/* Reads once from the socket. Returns false if a fallible wire is lost. */
bool wire_read(wire_t *wire);

/* The next whole message that has been read, or NULL; the caller frees it. Pings are answered.
 * `frame_size` counts the framing. */
json_t *wire_take(wire_t *wire, size_t *frame_size);

/* For the peers, whose messages are binary. What is taken lasts until the next read. */
void wire_send_byte(const wire_t *wire, uint8_t byte);
char *wire_take_bytes(wire_t *wire, size_t *size, size_t *frame_size);

#endif
