/* Carries whole messages between a socket and its session. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "server/net/internal.h"
#include "server/net/routes.h"

extern const char embedded_page_build[];

enum {
    HELLO_TIMEOUT_S = 10,
    LINGER_S = 1,
    FAREWELL_S = 4,
    MAX_WRITES_PER_ROUND = 64,
    MAX_SKIPPED_BYTES = 4 << 20, /* of one oversized message, before the socket is closed */
};

typedef struct {
    poller_t *poller;
    struct lws *wsi;
    session_t *session;
    buffer_t incoming;
    size_t incoming_size; /* which keeps counting past the limit */
    bool writing, woken, leaving, lingering;
} socket_t;

/* Any page may open a WebSocket to any host, so a browser must be on one of ours. */
static bool is_same_origin(const site_t *site, struct lws *wsi)
{
    char origin[MAX_PATH_BYTES];
    char host[MAX_PATH_BYTES];
    if (lws_hdr_total_length(wsi, WSI_TOKEN_ORIGIN) == 0)
        return true;
    if (lws_hdr_copy(wsi, origin, sizeof origin, WSI_TOKEN_ORIGIN) <= 0 ||
        lws_hdr_copy(wsi, host, sizeof host, WSI_TOKEN_HOST) <= 0)
        return false;
    return site_allows(site, origin, host);
}

/* Returns the status with which to refuse it, or 0. */
static unsigned find_room(const transport_t *transport, struct lws *wsi, room_t **room)
{
    char path[MAX_PATH_BYTES] = "";
    const char *inside;
    if (transport_is_exposed(transport, wsi))
        return HTTP_STATUS_FORBIDDEN;
    lws_hdr_copy(wsi, path, sizeof path, WSI_TOKEN_GET_URI);
    answer_t found =
        route_find(&transport->venue, site_strip(transport->site, path), room, &inside);
    if (found == ANSWER_NO || strcmp(inside, "/ws") != 0)
        return HTTP_STATUS_NOT_FOUND;
    if (found != ANSWER_YES)
        return HTTP_STATUS_SERVICE_UNAVAILABLE;
    return is_same_origin(transport->site, wsi) ? 0 : HTTP_STATUS_FORBIDDEN;
}

static void wake(void *connection)
{
    socket_t *socket = connection;
    if (!socket->writing && !socket->woken)
        poller_want_write(socket->poller, socket->wsi);
    socket->woken = true;
}

static int close_with(struct lws *wsi, enum lws_close_status status, const char *reason)
{
    lws_close_reason(wsi, status, (unsigned char *)reason, strlen(reason));
    return -1;
}

static int write_waiting(transport_t *transport, socket_t *socket)
{
    if (transport->closing)
        return close_with(socket->wsi, LWS_CLOSE_STATUS_GOINGAWAY, "the server is stopping");

    /* Nearly always one write. Only a session with more to say pays to ask if there is room. */
    double now_s = transport_now(transport);
    socket->writing = true;
    for (int i = 0; i < MAX_WRITES_PER_ROUND; i++) {
        socket->woken = false;
        output_t output = session_next(socket->session, now_s);
        if (output.kind == OUTPUT_CLOSE && socket->lingering)
            break;
        if (output.kind == OUTPUT_CLOSE)
            return close_with(socket->wsi,
                              output.blameless ? LWS_CLOSE_STATUS_GOINGAWAY
                                               : LWS_CLOSE_STATUS_POLICY_VIOLATION,
                              output.text);
        if (output.kind != OUTPUT_NONE &&
            !transport_write(transport, socket->wsi, output.text, output.size,
                             output.kind == OUTPUT_PING ? LWS_WRITE_PING : LWS_WRITE_TEXT))
            return -1;
        if (!socket->woken || lws_send_pipe_choked(socket->wsi))
            break;
    }
    socket->writing = false;
    if (socket->woken || lws_partial_buffered(socket->wsi))
        poller_want_write(socket->poller, socket->wsi);
    socket->poller->wrote = true;
    return 0;
}

/* Closing on unread messages resets the connection, which loses the reason, so for a moment they
 * are thrown away. One that does not read is closed without it. */
static void hurry_out(socket_t *socket)
{
    if (socket->leaving)
        return;
    socket->leaving = socket->lingering = true;
    lws_set_timer_usecs(socket->wsi, LINGER_S * LWS_US_PER_SEC);
    lws_set_timeout(socket->wsi, PENDING_TIMEOUT_USER_OK, FAREWELL_S);
}

static void deliver(const transport_t *transport, socket_t *socket)
{
    failure_t why;
    bool was_anonymous = !session_said_hello(socket->session);
    if (!session_may_speak(socket->session, transport_now(transport))) {
        hurry_out(socket);
        return;
    }
    if (lws_frame_is_binary(socket->wsi)) {
        session_refuse(socket->session, "expected a text message, not a binary one");
    } else if (socket->incoming_size > PROTOCOL_MAX_MESSAGE) {
        failure_set(&why, "a message may have at most %d bytes", PROTOCOL_MAX_MESSAGE);
        session_refuse(socket->session, why.message);
    } else {
        session_receive(socket->session, buffer_text(&socket->incoming), socket->incoming.size,
                        transport_now(transport));
    }
    if (was_anonymous && session_said_hello(socket->session))
        lws_set_timeout(socket->wsi, NO_PENDING_TIMEOUT, 0);
}

static int receive(const transport_t *transport, socket_t *socket, const char *piece, size_t size)
{
    socket->incoming_size += size;
    if (socket->incoming_size > MAX_SKIPPED_BYTES)
        return close_with(socket->wsi, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE,
                          "the message is too long");
    if (socket->incoming_size <= PROTOCOL_MAX_MESSAGE)
        buffer_append(&socket->incoming, piece, size);
    if (lws_is_final_fragment(socket->wsi)) {
        deliver(transport, socket);
        buffer_free(&socket->incoming);
        socket->incoming_size = 0;
    }
    return 0;
}

int websocket_callback(transport_t *transport, struct lws *wsi, enum lws_callback_reasons reason,
                       const char *in, size_t size)
{
    room_t *room = NULL;
    if (reason == LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION || reason == LWS_CALLBACK_ESTABLISHED) {
        unsigned refusal = find_room(transport, wsi, &room);
        if (refusal) {
            lws_return_http_status(wsi, refusal, NULL);
            return -1;
        }
    }
    if (reason == LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION)
        return 0;

    socket_t *socket = lws_get_opaque_user_data(wsi);
    if (reason == LWS_CALLBACK_ESTABLISHED) {
        room_set_page_build(room, embedded_page_build);
        socket = memory_alloc(1, sizeof *socket);
        *socket = (socket_t){
            .poller = &transport->poller, .wsi = wsi, .session = session_open(room, wake, socket)};
        lws_set_opaque_user_data(wsi, socket);
        lws_set_timeout(wsi, PENDING_TIMEOUT_USER_OK, HELLO_TIMEOUT_S);
        transport->socket_count++;
    } else if (!socket) {
        return 0;
    } else if (reason == LWS_CALLBACK_SERVER_WRITEABLE) {
        return write_waiting(transport, socket);
    } else if (reason == LWS_CALLBACK_RECEIVE) {
        return receive(transport, socket, in, size);
    } else if (reason == LWS_CALLBACK_RECEIVE_PONG) {
        if (session_may_speak(socket->session, transport_now(transport)))
            session_receive_pong(socket->session, transport_now(transport));
        else
            hurry_out(socket);
    } else if (reason == LWS_CALLBACK_TIMER) {
        socket->lingering = false;
        wake(socket);
    } else if (reason == LWS_CALLBACK_CLOSED) {
        session_close(socket->session, transport_now(transport));
        buffer_free(&socket->incoming);
        free(socket);
        lws_set_opaque_user_data(wsi, NULL);
        transport->socket_count--;
    }
    return 0;
}
