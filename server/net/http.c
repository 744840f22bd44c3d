/* Carries one HTTP request to the routes, and their response back, a piece at a time. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/memory.h"
#include "server/net/internal.h"
#include "server/net/routes.h"
#include "server/net/upload.h"

#define RETRY_S 0.25 /* of a request that waits, when there is no news */

enum {
    PIECE_BYTES = 32 << 10,
    /* Downloads take turns within this much a round, so that live updates never wait long. */
    ROUND_BYTES = 1 << 20,
    EXPANSION_COST = 4, /* of a byte, against sending it */
    MAX_DRAINED_BYTES = 64 << 20,
    MAX_QUERY_BYTES = 512,
    STALL_TIMEOUT_S = 30, /* renewed by every piece, so a slow download still completes */
};

typedef struct {
    char path[MAX_PATH_BYTES], query[MAX_QUERY_BYTES];
    char authorization[128], if_none_match[128];
    request_t request;
    buffer_t body;
    size_t body_expected;
    upload_t upload;
    arrival_t arrival;
    size_t received; /* of the body */

    response_t response;
    size_t sent;
    enum {
        PHASE_READING,
        PHASE_WAITING, /* on the transport's list */
        PHASE_IMPORTING,
        PHASE_DRAINING,
        PHASE_ANSWERED,
        PHASE_SENDING,
        PHASE_FLUSHING
    } phase;
    bool awaits_invitation; /* to send its body */
    bool last;              /* on its connection */
} exchange_t;

/* One that is too long for `out` counts as not sent. */
static const char *header(struct lws *wsi, enum lws_token_indexes token, char *out, size_t size)
{
    if (lws_hdr_copy(wsi, out, (int)size, token) <= 0)
        out[0] = '\0';
    return out;
}

static const char *method_of(struct lws *wsi)
{
    if (lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI))
        return "GET";
    if (lws_hdr_total_length(wsi, WSI_TOKEN_POST_URI))
        return "POST";
    return lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) ? "HEAD" : "";
}

const char *http_query(struct lws *wsi, char *out, size_t size)
{
    char argument[MAX_QUERY_BYTES];
    size_t length = 0;
    out[0] = '\0';
    for (int i = 0;
         lws_hdr_copy_fragment(wsi, argument, sizeof argument, WSI_TOKEN_HTTP_URI_ARGS, i) >= 0 &&
         length + strlen(argument) + 1 < size;
         i++)
        length += (size_t)snprintf(out + length, size - length, "%s%s", i ? "&" : "", argument);
    return out;
}

static bool accepts_gzip(struct lws *wsi)
{
    char text[256];
    const char *gzip =
        strstr(header(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING, text, sizeof text), "gzip");
    if (!gzip)
        return false;
    const char *weight = gzip + strcspn(gzip, ",=");
    return *weight != '=' || strtod(weight + 1, NULL) > 0;
}

static void stop_waiting(transport_t *transport, const struct lws *wsi)
{
    struct lws **waiting = BUFFER_ITEMS(&transport->waiting, struct lws *);
    size_t count = BUFFER_COUNT(&transport->waiting, struct lws *);
    for (size_t i = count; i-- > 0;) {
        if (waiting[i] == wsi) {
            waiting[i] = waiting[count - 1];
            buffer_truncate(&transport->waiting, (count - 1) * sizeof(struct lws *));
            return;
        }
    }
}

static void end_exchange(transport_t *transport, struct lws *wsi)
{
    exchange_t *exchange = lws_get_opaque_user_data(wsi);
    if (!exchange)
        return;
    if (exchange->phase == PHASE_WAITING)
        stop_waiting(transport, wsi);
    upload_abandon(&exchange->arrival);
    if (transport->uploader == wsi)
        transport->uploader = NULL;
    response_free(&exchange->response);
    buffer_free(&exchange->body);
    free(exchange);
    lws_set_opaque_user_data(wsi, NULL);
}

/* Closing on an unread body can reset the connection before the client has read the answer, so one
 * that is on its way, and will not take long, is read to its end first. */
static void send_when_heard(struct lws *wsi, exchange_t *exchange)
{
    bool drain = !exchange->awaits_invitation && exchange->received < exchange->body_expected &&
                 exchange->body_expected - exchange->received <= MAX_DRAINED_BYTES;
    exchange->phase = drain ? PHASE_DRAINING : PHASE_ANSWERED;
    if (!drain)
        lws_callback_on_writable(wsi);
}

static void answer(transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    if (route(&transport->venue, &exchange->request, transport_now(transport),
              &exchange->response)) {
        send_when_heard(wsi, exchange);
        return;
    }
    exchange->phase = PHASE_WAITING;
    *BUFFER_PUSH(&transport->waiting, struct lws *) = wsi;
    lws_set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
}

void transport_retry(transport_t *transport)
{
    buffer_t waiting = transport->waiting;
    transport->waiting = (buffer_t){0};
    transport->retry_due_s = transport_now(transport) + RETRY_S;
    for (size_t i = 0; i < BUFFER_COUNT(&waiting, struct lws *); i++) {
        struct lws *wsi = BUFFER_ITEMS(&waiting, struct lws *)[i];
        answer(transport, wsi, lws_get_opaque_user_data(wsi));
    }
    buffer_free(&waiting);
}

/* Whether the body, if any, has a stated length. libwebsockets does not
 * decode chunks, and takes a POST of no stated length to go on for ever. */
static bool measure_body(struct lws *wsi, size_t *size)
{
    char text[24];
    char *end;
    if (lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING))
        return false;
    if (!lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH))
        return strcmp(method_of(wsi), "GET") == 0 || strcmp(method_of(wsi), "HEAD") == 0;
    *size = strtoull(header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, text, sizeof text), &end, 10);
    return end > text && !*end;
}

static int invite_body(transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    bool awaited = exchange->awaits_invitation;
    exchange->awaits_invitation = false;
    return !awaited || transport_write(transport, wsi, go_on, strlen(go_on), LWS_WRITE_HTTP_HEADERS)
               ? 0
               : -1;
}

static void follow_upload(transport_t *transport, struct lws *wsi, exchange_t *exchange,
                          upload_status_t status)
{
    if (status == UPLOAD_ANSWERED) {
        send_when_heard(wsi, exchange);
    } else if (status == UPLOAD_IMPORTING) {
        exchange->phase = PHASE_IMPORTING;
        transport->uploader = wsi;
        lws_set_timeout(wsi, NO_PENDING_TIMEOUT, 0); /* an import has a time limit of its own */
    }
}

void http_on_import(void *context, double now_s)
{
    transport_t *transport = context;
    failure_t err;
    show_t *show = dropbox_take(transport->dropbox, &err);
    if (transport->uploader) {
        exchange_t *exchange = lws_get_opaque_user_data(transport->uploader);
        route_uploaded(show, show ? NULL : &err, &exchange->response);
        send_when_heard(transport->uploader, exchange);
        transport->uploader = NULL;
    }
    if (show)
        room_present(transport->venue.host, show, now_s);
}

static int begin_upload(transport_t *transport, struct lws *wsi, exchange_t *exchange,
                        bool measured)
{
    upload_status_t status =
        upload_begin(&exchange->arrival, transport->dropbox, exchange->upload, exchange->query,
                     measured ? &exchange->body_expected : NULL, &exchange->response);
    follow_upload(transport, wsi, exchange, status);
    return status == UPLOAD_ARRIVING ? invite_body(transport, wsi, exchange) : 0;
}

static int begin_exchange(transport_t *transport, struct lws *wsi, const char *path)
{
    end_exchange(transport, wsi);
    exchange_t *exchange = memory_alloc(1, sizeof *exchange);
    lws_set_opaque_user_data(wsi, exchange);
    lws_strncpy(exchange->path, site_strip(transport->site, path), sizeof exchange->path);

    char expect[16];
    header(wsi, WSI_TOKEN_HTTP_EXPECT, expect, sizeof expect);
    exchange->awaits_invitation = strcasecmp(expect, "100-continue") == 0;
    bool measured = measure_body(wsi, &exchange->body_expected);
    exchange->request = (request_t){
        .method = method_of(wsi),
        .path = exchange->path,
        .begun_s = transport_now(transport),
        .prefix = transport->site->prefix,
        .query = http_query(wsi, exchange->query, sizeof exchange->query),
        .authorization = header(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, exchange->authorization,
                                sizeof exchange->authorization),
        .if_none_match = header(wsi, WSI_TOKEN_HTTP_IF_NONE_MATCH, exchange->if_none_match,
                                sizeof exchange->if_none_match),
        .accepts_gzip = accepts_gzip(wsi),
        .body =
            measured && exchange->body_expected <= PROTOCOL_MAX_MESSAGE ? &exchange->body : NULL,
    };
    exchange->upload = route_upload(&transport->venue, &exchange->request);
    if (exchange->upload)
        return begin_upload(transport, wsi, exchange, measured);
    if (exchange->request.body && exchange->body_expected > 0)
        return invite_body(transport, wsi, exchange);
    answer(transport, wsi, exchange);
    return 0;
}

static void take_body(transport_t *transport, struct lws *wsi, exchange_t *exchange,
                      const char *piece, size_t size)
{
    exchange->received += size;
    lws_set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
    if (exchange->phase == PHASE_DRAINING) {
        send_when_heard(wsi, exchange);
    } else if (exchange->phase == PHASE_READING && exchange->upload) {
        follow_upload(transport, wsi, exchange,
                      upload_take(&exchange->arrival, piece, size, &exchange->response));
    } else if (exchange->phase == PHASE_READING) {
        buffer_append(&exchange->body, piece, size);
        if (exchange->received >= exchange->body_expected)
            answer(transport, wsi, exchange);
    }
}

/* libwebsockets 4.1 loops for ever on a request with a body that it read before the previous one
 * was answered, so a connection that has been read ahead must be closed. The library will only say
 * whether any connection has been; closing one too many costs its client a reconnection. */
static bool may_be_pipelined(const transport_t *transport)
{
    return lws_service_adjust_timeout(transport->context, 1, 0) == 0;
}

static bool write_piece(transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    response_t *response = &exchange->response;
    size_t left = response->size - exchange->sent;
    size_t size = left < PIECE_BYTES ? left : PIECE_BYTES;

    /* The first piece shares a packet with the head. */
    buffer_t *piece = &response->head;
    if (size > 0 && response->expander)
        gzip_stream_feed(response->expander, response->body + exchange->sent, size, SIZE_MAX,
                         piece);
    else if (size > 0)
        buffer_append(piece, response->body + exchange->sent, size);
    transport->round_bytes += piece->size * (response->expander ? EXPANSION_COST : 1);
    exchange->sent += size;
    if (size == left)
        exchange->phase = PHASE_FLUSHING;
    bool written = transport_write(transport, wsi, piece->data, piece->size,
                                   size == left ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP);
    buffer_truncate(piece, 0);
    return written;
}

static int respond(transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    if (exchange->phase == PHASE_ANSWERED) {
        exchange->last = !exchange->request.body || exchange->upload || may_be_pipelined(transport);
        response_end_head(&exchange->response, exchange->last);
        exchange->phase = PHASE_SENDING;
    }
    bool its_turn = transport->round_bytes < ROUND_BYTES || exchange->response.size <= PIECE_BYTES;
    if (exchange->phase == PHASE_SENDING && its_turn && !write_piece(transport, wsi, exchange))
        return -1;
    if (exchange->phase == PHASE_FLUSHING && !lws_partial_buffered(wsi)) {
        bool last = exchange->last || may_be_pipelined(transport);
        end_exchange(transport, wsi);
        return last || lws_http_transaction_completed(wsi) ? -1 : 0;
    }
    lws_set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
    lws_callback_on_writable(wsi);
    return 0;
}

/* libwebsockets would switch to HTTP/2 for a client that offers it, and we write HTTP/1.1. It has
 * refused any other protocol already. */
static int confirm_upgrade(struct lws *wsi, const char *protocol)
{
    if (strcasecmp(protocol, "h2c") == 0)
        lws_return_http_status(wsi, HTTP_STATUS_BAD_REQUEST, "expected HTTP/1.1, with no upgrade");
    return strcasecmp(protocol, "websocket") == 0 ? 0 : -1;
}

int http_callback(transport_t *transport, struct lws *wsi, enum lws_callback_reasons reason,
                  const char *in, size_t size)
{
    exchange_t *exchange = lws_get_opaque_user_data(wsi);
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return begin_exchange(transport, wsi, in);
    case LWS_CALLBACK_HTTP_BODY:
        if (exchange)
            take_body(transport, wsi, exchange, in, size);
        return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: /* no timeout may outlast the body */
        if (exchange && exchange->phase == PHASE_IMPORTING)
            lws_set_timeout(wsi, NO_PENDING_TIMEOUT, 0);
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return exchange && exchange->phase >= PHASE_ANSWERED ? respond(transport, wsi, exchange)
                                                             : 0;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return confirm_upgrade(wsi, in);
    case LWS_CALLBACK_RAW_RX: /* after CONNECT, which would leave the socket open for ever */
        return -1;
    case LWS_CALLBACK_CLOSED_HTTP:
        end_exchange(transport, wsi);
        return 0;
    default:
        return 0;
    }
}
