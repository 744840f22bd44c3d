/* Downloads and uploads. */
#include <webp/decode.h>

#include "client/native/network_internal.h"
#include "common/scene/geometry.h"

enum {
    PIECE_BYTES = 64 << 10,
    MAX_PICTURE_SIDE = 4096,
    STALL_TIMEOUT_S = 30,
    IMPORT_TIMEOUT_S = 180
};

static int add_header(struct lws *wsi, enum lws_token_indexes token, const char *value,
                      unsigned char **cursor, unsigned char *end)
{
    return lws_add_http_header_by_token(wsi, token, (const unsigned char *)value,
                                        (int)strlen(value), cursor, end);
}

static int add_headers(const letter_t *transfer, unsigned char **cursor, size_t room)
{
    struct lws *wsi = transfer->wsi;
    unsigned char *end = *cursor + room;
    if (transfer->order == ORDER_FETCH)
        return add_header(wsi, WSI_TOKEN_HTTP_ACCEPT_ENCODING, "gzip", cursor, end);

    char length[24];
    char credentials[LINK_MAX_BYTES + 8];
    snprintf(length, sizeof length, "%zu", transfer->file_size);
    snprintf(credentials, sizeof credentials, "Bearer %s", transfer->key);
    lws_client_http_body_pending(wsi, transfer->file_size > 0);
    if (transfer->file_size > 0)
        lws_callback_on_writable(wsi);
    return add_header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, length, cursor, end) ||
           add_header(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, credentials, cursor, end);
}

static int upload_piece(network_t *network, letter_t *upload)
{
    unsigned char piece[LWS_PRE + PIECE_BYTES];
    size_t left = upload->file_size - upload->event.progress;
    if (left == 0)
        return 0;
    size_t size = fread(piece + LWS_PRE, 1, left < PIECE_BYTES ? left : PIECE_BYTES, upload->file);
    bool last = size == left;
    if (last)
        lws_client_http_body_pending(upload->wsi, false);
    if (size == 0 || lws_write(upload->wsi, piece + LWS_PRE, size,
                               last ? LWS_WRITE_HTTP_FINAL : LWS_WRITE_HTTP) < 0)
        return -1;
    upload->event.progress += size;
    upload->reported_s = last ? 0 : upload->reported_s;
    network_report_progress(network, upload);
    lws_set_timeout(upload->wsi, PENDING_TIMEOUT_HTTP_CONTENT,
                    last ? IMPORT_TIMEOUT_S : STALL_TIMEOUT_S);
    if (!last)
        lws_callback_on_writable(upload->wsi);
    return 0;
}

static int take_piece(network_t *network, letter_t *transfer, const void *piece, size_t size)
{
    buffer_t *bytes = &transfer->event.bytes;
    if (transfer->gzip)
        transfer->gzip_status =
            gzip_stream_feed(transfer->gzip, piece, size, GEOMETRY_MAX_BYTES, bytes);
    else
        buffer_append(bytes, piece, size);
    if (transfer->order == ORDER_FETCH) {
        transfer->event.progress = bytes->size;
        network_report_progress(network, transfer);
    }
    return bytes->size > GEOMETRY_MAX_BYTES || transfer->gzip_status == GZIP_DAMAGED ? -1 : 0;
}

/* Here, where it holds up no frame. */
static void decode_picture(network_event_t *event)
{
    buffer_t file = event->bytes;
    const uint8_t *bytes = (const uint8_t *)buffer_text(&file);
    event->bytes = (buffer_t){0};
    bool sound = WebPGetInfo(bytes, file.size, &event->width, &event->height) &&
                 event->width <= MAX_PICTURE_SIDE && event->height <= MAX_PICTURE_SIDE;
    size_t size = sound ? (size_t)event->width * (size_t)event->height * 4 : 0;
    sound = sound && WebPDecodeRGBAInto(bytes, file.size, buffer_extend(&event->bytes, size), size,
                                        4 * event->width);
    buffer_free(&file);
    if (!sound) {
        event->width = event->height = 0;
        buffer_free(&event->bytes);
        buffer_append_text(&event->bytes, "damaged");
    }
}

static network_event_kind_t conclude(letter_t *transfer)
{
    network_event_t *event = &transfer->event;
    if (transfer->order == ORDER_UPLOAD)
        return NETWORK_UPLOADED;
    if (event->status != HTTP_STATUS_OK || (transfer->gzip && transfer->gzip_status != GZIP_END))
        return NETWORK_FETCH_FAILED;
    if (asset_is(event->asset, PICTURE_EXTENSION))
        decode_picture(event);
    return NETWORK_FETCHED;
}

static void await_body(const letter_t *transfer)
{
    lws_set_timeout(transfer->wsi, PENDING_TIMEOUT_HTTP_CONTENT, DOWNLOAD_STALL_S);
}

static int read_piece(const letter_t *transfer)
{
    char piece[LWS_PRE + PIECE_BYTES];
    char *start = piece + LWS_PRE;
    int room = PIECE_BYTES;
    await_body(transfer);
    return lws_http_client_read(transfer->wsi, &start, &room) < 0 ? -1 : 0;
}

int transfer_callback(network_t *network, letter_t *transfer, enum lws_callback_reasons reason,
                      void *in, size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        return add_headers(transfer, in, size);
    case LWS_CALLBACK_CLIENT_HTTP_WRITEABLE:
        return transfer->order == ORDER_UPLOAD ? upload_piece(network, transfer) : 0;
    case LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP:
        if (lws_hdr_total_length(transfer->wsi, WSI_TOKEN_HTTP_CONTENT_ENCODING) > 0)
            transfer->gzip = gzip_stream_create();
        await_body(transfer);
        return 0;
    case LWS_CALLBACK_TIMER: /* for the answer to begin */
        return transfer->event.status ? 0 : -1;
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP:
        return read_piece(transfer);
    case LWS_CALLBACK_RECEIVE_CLIENT_HTTP_READ:
        return take_piece(network, transfer, in, size);
    case LWS_CALLBACK_COMPLETED_CLIENT_HTTP:
        network_finish(network, transfer, conclude(transfer));
        return 0;
    default:
        return 0;
    }
}
