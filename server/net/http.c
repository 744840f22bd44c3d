/* Carries one HTTP request to the routes, and their response back, a piece at a time. */
#include <stdlib.h>
#include <strings.h>

#include "common/base/memory.h"
#include "server/net/internal.h"
#include "server/net/routes.h"

enum {
    PIECE_BYTES = 32 << 10,
    STALL_TIMEOUT_S = 30, /* renewed by every piece, so a slow download still completes */
};

typedef struct {
    char path[MAX_PATH_BYTES], query[MAX_PATH_BYTES];
    char authorization[128], if_none_match[128];
    request_t request;
    buffer_t body;
    size_t body_expected;

    response_t response;
    size_t sent;
    bool answered;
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

static void end_exchange(struct lws *wsi)
{
    exchange_t *exchange = lws_get_opaque_user_data(wsi);
    if (!exchange)
        return;
    response_free(&exchange->response);
    buffer_free(&exchange->body);
    free(exchange);
    lws_set_opaque_user_data(wsi, NULL);
}

static void answer(const transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    route(transport->room, &exchange->request, transport_now(transport), &exchange->response);
    exchange->answered = true;
    lws_callback_on_writable(wsi);
}

static int begin_exchange(transport_t *transport, struct lws *wsi, const char *path)
{
    end_exchange(wsi);
    exchange_t *exchange = memory_alloc(1, sizeof *exchange);
    lws_set_opaque_user_data(wsi, exchange);
    lws_strncpy(exchange->path, path, sizeof exchange->path);

    char value[256];
    exchange->body_expected =
        strtoull(header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, value, sizeof value), NULL, 10);
    /* libwebsockets does not decode chunked bodies. */
    bool usable_body = exchange->body_expected <= PROTOCOL_MAX_MESSAGE &&
                       lws_hdr_total_length(wsi, WSI_TOKEN_HTTP_TRANSFER_ENCODING) == 0;
    exchange->request = (request_t){
        .method = method_of(wsi),
        .path = transport_path_in_room(transport, exchange->path),
        .query = header(wsi, WSI_TOKEN_HTTP_URI_ARGS, exchange->query, sizeof exchange->query),
        .authorization = header(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, exchange->authorization,
                                sizeof exchange->authorization),
        .if_none_match = header(wsi, WSI_TOKEN_HTTP_IF_NONE_MATCH, exchange->if_none_match,
                                sizeof exchange->if_none_match),
        .accepts_gzip =
            strstr(header(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING, value, sizeof value), "gzip"),
        .body = usable_body ? &exchange->body : NULL,
    };

    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    if (!usable_body || exchange->body_expected == 0)
        answer(transport, wsi, exchange);
    else if (strcasecmp(header(wsi, WSI_TOKEN_HTTP_EXPECT, value, sizeof value), "100-continue") ==
             0)
        return transport_write(transport, wsi, go_on, strlen(go_on), LWS_WRITE_HTTP_HEADERS) ? 0
                                                                                             : -1;
    return 0;
}

static int write_piece(transport_t *transport, struct lws *wsi, exchange_t *exchange)
{
    response_t *response = &exchange->response;
    size_t left = response->size - exchange->sent;
    size_t size = left < PIECE_BYTES ? left : PIECE_BYTES;

    /* The first piece shares a packet with the head. */
    buffer_t *piece = &response->head;
    if (size > 0)
        buffer_append(piece, response->body + exchange->sent, size);
    exchange->sent += size;
    if (!transport_write(transport, wsi, piece->data, piece->size,
                         size == left ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP))
        return -1;
    buffer_truncate(piece, 0);

    lws_set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, STALL_TIMEOUT_S);
    if (size < left) {
        lws_callback_on_writable(wsi);
        return 0;
    }
    bool body_unread = !exchange->request.body;
    end_exchange(wsi);
    return body_unread || lws_http_transaction_completed(wsi) ? -1 : 0;
}

int http_callback(transport_t *transport, struct lws *wsi, enum lws_callback_reasons reason,
                  const char *in, size_t size)
{
    exchange_t *exchange = lws_get_opaque_user_data(wsi);
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return begin_exchange(transport, wsi, in);
    case LWS_CALLBACK_HTTP_BODY:
        if (exchange && !exchange->answered) {
            buffer_append(&exchange->body, in, size);
            if (exchange->body.size >= exchange->body_expected)
                answer(transport, wsi, exchange);
        }
        return 0;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return exchange && exchange->answered ? write_piece(transport, wsi, exchange) : 0;
    case LWS_CALLBACK_CLOSED_HTTP:
        end_exchange(wsi);
        return 0;
    default:
        return 0;
    }
}
