#include "server/net/transport.h"

#include <assert.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "server/net/internal.h"

#define GOODBYE_S 0.3

enum { ACCEPTS_PER_ROUND = 16 }; /* a hall that joins at once must not hold up those watching */

double transport_now(const transport_t *transport)
{
    return monotonic_s() - transport->start_s;
}

bool transport_write(transport_t *transport, struct lws *wsi, const void *bytes, size_t size,
                     enum lws_write_protocol how)
{
    /* libwebsockets puts its framing in the LWS_PRE bytes before the message. */
    buffer_t *outgoing = &transport->outgoing;
    buffer_truncate(outgoing, LWS_PRE);
    buffer_append(outgoing, bytes, size);
    return lws_write(wsi, (unsigned char *)outgoing->data + LWS_PRE, size, how) >= 0;
}

bool transport_is_exposed(const transport_t *transport, struct lws *wsi)
{
    return transport->site->cert && !lws_is_ssl(wsi);
}

/* Someone who types the address leaves out "https://". libwebsockets' own redirection would lose
 * the path. */
static int send_to_https(transport_t *transport, struct lws *wsi, const char *path)
{
    char query[MAX_PATH_BYTES];
    http_query(wsi, query, sizeof query);
    buffer_t head = {0};
    buffer_append_text(&head, "HTTP/1.1 302 Found\r\nContent-Length: 0\r\nConnection: close\r\n"
                              "Cache-Control: no-store\r\nLocation: ");
    site_write_url(transport->site, path, query, &head);
    buffer_append_text(&head, "\r\n\r\n");
    transport_write(transport, wsi, head.data, head.size, LWS_WRITE_HTTP_HEADERS);
    buffer_free(&head);
    return -1;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    transport_t *transport = lws_context_user(lws_get_context(wsi));
    switch (reason) {
    case LWS_CALLBACK_SERVER_WRITEABLE:
    case LWS_CALLBACK_RECEIVE:
    case LWS_CALLBACK_RECEIVE_PONG:
    case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
    case LWS_CALLBACK_ESTABLISHED:
    case LWS_CALLBACK_TIMER:
    case LWS_CALLBACK_CLOSED:
        return websocket_callback(transport, wsi, reason, in, size);
    case LWS_CALLBACK_HTTP:
        return transport_is_exposed(transport, wsi)
                   ? send_to_https(transport, wsi, in)
                   : http_callback(transport, wsi, reason, in, size);
    case LWS_CALLBACK_RAW_RX_FILE: {
        const watch_t *watch = lws_get_opaque_user_data(wsi);
        watch->ready(watch->context, transport_now(transport));
        return 0;
    }
    case LWS_CALLBACK_WSI_DESTROY:
        transport->adopted_count--;
        if (user)
            --*(uint32_t *)user; /* its tally at the door */
        return http_callback(transport, wsi, reason, in, size);
    default:
        return http_callback(transport, wsi, reason, in, size);
    }
}

static const struct lws_protocols protocols[] = {
    /* A small receive buffer keeps a viewer under 2 kB; longer messages arrive in pieces. */
    {.name = "scenecast", .callback = on_event, .rx_buffer_size = 512, .tx_packet_size = 1 << 20},
    {0},
};

bool transport_has_had_visitors(const transport_t *transport)
{
    return transport->door.visited;
}

static void accept_connections(void *context, double now_s)
{
    transport_t *transport = context;
    for (int i = 0; i < ACCEPTS_PER_ROUND && !transport->closing; i++) {
        int fd = accept4(transport->listening_fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0)
            return;
        uint32_t *tally = door_admit(&transport->door, fd, !transport->site->cert, now_s);
        if (!tally)
            continue;
        transport->adopted_count++;
        poller_add(&transport->poller, fd, true);
        struct lws *wsi = lws_adopt_socket_vhost(transport->vhost, fd);
        if (wsi)
            lws_set_wsi_user(wsi, tally);
        else
            --*tally;
    }
}

static void clear_timer(void *context, double now_s)
{
    (void)now_s;
    transport_t *transport = context;
    uint64_t expirations;
    if (read(transport->timer_fd, &expirations, sizeof expirations) > 0)
        transport->timer_due_s = INFINITY;
}

/* A timer descriptor, because libwebsockets spins through the last millisecond of its own timers.
 * One that is already set to fire sooner is left: an early round costs less than a system call
 * for every change of plan. */
static void wake_by(transport_t *transport, double due_s)
{
    if (due_s >= transport->timer_due_s)
        return;
    transport->timer_due_s = due_s;
    double whole_s;
    double fraction_s = modf(transport->start_s + due_s + 1e-6, &whole_s);
    struct itimerspec when = {.it_value = {(time_t)whole_s, (long)(fraction_s * 1e9)}};
    timerfd_settime(transport->timer_fd, TFD_TIMER_ABSTIME, &when, NULL);
}

void transport_watch(transport_t *transport, int fd, ready_fn *ready, void *context)
{
    assert(transport->watch_count < MAX_WATCHES);
    watch_t *watch = &transport->watches[transport->watch_count++];
    *watch = (watch_t){ready, context};
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    transport->adopted_count++;
    poller_add(&transport->poller, copy, false);
    lws_adopt_descriptor_vhost_via_info(&(lws_adopt_desc_t){
        .vh = transport->vhost,
        .type = LWS_ADOPT_RAW_FILE_DESC,
        .fd.filefd = copy,
        .vh_prot_name = protocols[0].name,
        .opaque = watch,
    });
}

transport_t *transport_create(venue_t venue, const site_t *site, int listening_fd, double start_s,
                              failure_t *err)
{
    /* Finds phones that left without a word. */
    static const lws_retry_bo_t liveness = {.secs_since_valid_ping = 50,
                                            .secs_since_valid_hangup = 70};
    transport_t *transport = memory_alloc(1, sizeof *transport);
    *transport = (transport_t){
        .venue = venue,
        .dropbox = dropbox_create(venue.host ? room_state_folder(venue.host) : NULL),
        .listening_fd = listening_fd,
        .timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC),
        .site = site,
        .start_s = start_s,
        .timer_due_s = INFINITY,
    };
    door_init(&transport->door);
    buffer_extend(&transport->outgoing, LWS_PRE);

    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .user = transport,
        .gid = -1,
        .uid = -1,
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8 | LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .max_http_header_data = 16384, /* a campus's cookies can fill the usual 4096 */
        .pt_serv_buf_size = 64 << 10,  /* what an upload moves in one round */
        .retry_and_idle_policy = &liveness,
        .ssl_cert_filepath = site->cert,
        .ssl_private_key_filepath = site->cert_key,
        .alpn = "http/1.1",
    };
    if (site->cert) {
        info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
        /* Only as far as send_to_https(). */
        info.options |= LWS_SERVER_OPTION_ALLOW_NON_SSL_ON_SSL_PORT;
        info.options |= LWS_SERVER_OPTION_ALLOW_HTTP_ON_HTTPS_LISTENER;
    }
    lws_set_log_level(0, NULL);
    transport->context = lws_create_context(&info);
    transport->vhost = transport->context ? lws_create_vhost(transport->context, &info) : NULL;
    if (!poller_init(&transport->poller, transport->context) || !transport->vhost ||
        transport->timer_fd < 0) {
        failure_set(err, "cannot start the network library");
        transport_destroy(transport);
        return NULL;
    }
    transport_watch(transport, listening_fd, accept_connections, transport);
    transport_watch(transport, transport->timer_fd, clear_timer, transport);
    transport_watch(transport, dropbox_fd(transport->dropbox), http_on_import, transport);
    return transport;
}

void transport_serve(transport_t *transport)
{
    wake_by(transport, transport->venue.tick(transport->venue.context, transport_now(transport)));
    if (transport->waiting.size > 0 && transport_now(transport) >= transport->retry_due_s)
        transport_retry(transport);
    if (transport->waiting.size > 0)
        wake_by(transport, transport->retry_due_s);
    transport->round_bytes = 0;
    bool only_websockets =
        transport->adopted_count == transport->watch_count + transport->socket_count;
    poller_serve(&transport->poller, only_websockets, transport_now(transport));
}

void transport_serve_until(transport_t *transport, double until_s)
{
    wake_by(transport, until_s - transport->start_s);
    transport_serve(transport);
}

void transport_destroy(transport_t *transport)
{
    transport->closing = true;
    if (transport->socket_count > 0)
        lws_callback_on_writable_all_protocol(transport->context, protocols);
    double until_s = transport_now(transport) + GOODBYE_S;
    while (transport->socket_count > 0 && transport_now(transport) < until_s) {
        wake_by(transport, until_s);
        lws_service(transport->context, 0);
    }
    if (transport->context)
        lws_context_destroy(transport->context);
    dropbox_destroy(transport->dropbox);
    poller_free(&transport->poller);
    close(transport->listening_fd);
    close(transport->timer_fd);
    buffer_free(&transport->waiting);
    buffer_free(&transport->outgoing);
    free(transport);
}
