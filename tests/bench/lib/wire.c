#include "tests/bench/lib/wire.h"

#include <arpa/inet.h>
#include <assert.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FINAL = 0x80,
    MASKED = 0x80,
    OPCODE = 0x0f,
    TEXT = 0x1,
    BINARY = 0x2,
    PING = 0x9,
    PONG = 0xa
};
enum { MAX_SHORT_LENGTH = 125, LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES };

bool wire_try_open(wire_t *wire, const link_t *link)
{
    struct sockaddr_in server = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)link->port),
                                 .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    *wire = (wire_t){.fd = socket(AF_INET, SOCK_STREAM, 0), .fallible = true};
    if (wire->fd < 0 || connect(wire->fd, (struct sockaddr *)&server, sizeof server) != 0)
        return false;
    setsockopt(wire->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    dprintf(wire->fd,
            "GET %sws HTTP/1.1\r\nHost: %s\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
            link->path, link->authority);
    return true;
}

void wire_open(wire_t *wire, const link_t *link)
{
    if (!wire_try_open(wire, link))
        err(EXIT_FAILURE, "cannot connect to %s", link->authority);
    wire->fallible = false;
}

void wire_close(wire_t *wire)
{
    close(wire->fd);
    buffer_free(&wire->incoming);
}

static void send_frame(const wire_t *wire, uint8_t opcode, const void *payload, size_t size)
{
    enum { HEADER = 6 }; /* ending in a mask of zeroes, which leaves the payload as it is */
    assert(size <= MAX_SHORT_LENGTH);
    uint8_t frame[HEADER + MAX_SHORT_LENGTH] = {FINAL | opcode, (uint8_t)(MASKED | size)};
    memcpy(frame + HEADER, payload, size);
    if (send(wire->fd, frame, HEADER + size, MSG_NOSIGNAL) < 0 && !wire->fallible)
        err(EXIT_FAILURE, "cannot send");
}

void wire_send(const wire_t *wire, const char *text, size_t size)
{
    send_frame(wire, TEXT, text, size);
}

void wire_send_byte(const wire_t *wire, uint8_t byte)
{
    send_frame(wire, BINARY, &byte, 1);
}

static void take_handshake(wire_t *wire)
{
    static const char accepted[] = "HTTP/1.1 101";
    const char *response = buffer_text(&wire->incoming);
    const char *end = strstr(response, "\r\n\r\n");
    if (!end)
        return;
    if (strncmp(response, accepted, strlen(accepted)) != 0)
        errx(EXIT_FAILURE, "the server answered %.*s", (int)strcspn(response, "\r"), response);
    wire->taken = (size_t)(end + 4 - response);
    wire->upgraded = true;
}

bool wire_read(wire_t *wire)
{
    if (wire->taken == wire->incoming.size) {
        buffer_truncate(&wire->incoming, 0);
        wire->taken = 0;
    }
    char bytes[4096];
    ssize_t size = recv(wire->fd, bytes, sizeof bytes, 0);
    if (size <= 0 && wire->fallible)
        return false;
    if (size <= 0)
        errx(EXIT_FAILURE, "the server closed a connection");
    buffer_append(&wire->incoming, bytes, (size_t)size);
    if (!wire->upgraded)
        take_handshake(wire);
    return true;
}

/* Returns false until the frame is whole. */
static bool measure_frame(const uint8_t *frame, size_t available, size_t *header, size_t *size)
{
    if (available < 2)
        return false;
    *header = frame[1] == LENGTH_IN_8_BYTES ? 10 : frame[1] == LENGTH_IN_2_BYTES ? 4 : 2;
    if (available < *header)
        return false;
    *size = *header == 2 ? frame[1] : 0;
    for (size_t i = 2; i < *header; i++)
        *size = *size << 8 | frame[i];
    return available - *header >= *size;
}

/* The buffer always has a byte after the text, which stands in briefly for its NUL. */
static json_t *parse_in_place(char *text, size_t size)
{
    char following = text[size];
    text[size] = '\0';
    json_t *message = json_parse(text, size, NULL);
    if (!message)
        errx(EXIT_FAILURE, "the server sent something other than JSON: %s", text);
    text[size] = following;
    return message;
}

char *wire_take_bytes(wire_t *wire, size_t *size, size_t *frame_size)
{
    while (wire->upgraded) {
        uint8_t *frame = (uint8_t *)wire->incoming.data + wire->taken;
        size_t header;
        if (!measure_frame(frame, wire->incoming.size - wire->taken, &header, size))
            break;
        *frame_size = header + *size;
        wire->taken += *frame_size;
        if ((frame[0] & OPCODE) == TEXT || (frame[0] & OPCODE) == BINARY)
            return (char *)frame + header;
        if ((frame[0] & OPCODE) == PING)
            send_frame(wire, PONG, frame + header, *size);
    }
    return NULL;
}

json_t *wire_take(wire_t *wire, size_t *frame_size)
{
    size_t size;
    char *text = wire_take_bytes(wire, &size, frame_size);
    return text ? parse_in_place(text, size) : NULL;
}
