#include "client/native/network.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/native/network_internal.h"
#include "client/native/trust.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/host/file.h"
#include "common/host/monotonic.h"

#define PROGRESS_INTERVAL_S 0.05

enum { MAX_MESSAGE_BYTES = 1 << 20, MAX_URL_NAME = 3 * 256 };

STAILQ_HEAD(letters, letter);

struct network {
    link_t link;
    void (*notify)(void *context);
    void *notify_context;
    struct lws_context *context;
    pthread_t thread;
    atomic_bool stopping;
    unsigned socket_number; /* the caller's thread's */

    pthread_mutex_t lock; /* over these two */
    struct letters orders, events;

    /* The network thread's own. */
    letter_t *socket;
    struct letters unsent;
    letter_t *starting; /* until it is known whether its connection call failed by itself */
};

static void post(network_t *network, struct letters *queue, letter_t *letter)
{
    pthread_mutex_lock(&network->lock);
    STAILQ_INSERT_TAIL(queue, letter, link);
    pthread_mutex_unlock(&network->lock);
}

static letter_t *collect(network_t *network, struct letters *queue)
{
    pthread_mutex_lock(&network->lock);
    letter_t *letter = STAILQ_FIRST(queue);
    if (letter)
        STAILQ_REMOVE_HEAD(queue, link);
    pthread_mutex_unlock(&network->lock);
    return letter;
}

static void discard(letter_t *letter)
{
    buffer_free(&letter->event.bytes);
    gzip_stream_destroy(letter->gzip);
    if (letter->file)
        fclose(letter->file);
    free(letter->target);
    free(letter);
}

static void discard_all(network_t *network, struct letters *queue)
{
    for (letter_t *letter; (letter = collect(network, queue));)
        discard(letter);
}

/* Passes on what a connection has gathered so far. */
static void report(network_t *network, letter_t *connection, network_event_kind_t kind)
{
    letter_t *letter = memory_alloc(1, sizeof *letter);
    letter->event = connection->event;
    letter->event.kind = kind;
    letter->event.at_s = monotonic_s();
    *(kind == NETWORK_PROGRESS ? &letter->event.bytes : &connection->event.bytes) = (buffer_t){0};
    post(network, &network->events, letter);
    network->notify(network->notify_context);
}

void network_report_progress(network_t *network, letter_t *connection)
{
    if (monotonic_s() < connection->reported_s + PROGRESS_INTERVAL_S)
        return;
    connection->reported_s = monotonic_s();
    report(network, connection, NETWORK_PROGRESS);
}

void network_finish(network_t *network, letter_t *connection, network_event_kind_t kind)
{
    if (connection->wsi)
        lws_set_opaque_user_data(connection->wsi, NULL);
    if (network->socket == connection)
        network->socket = NULL;
    if (network->starting == connection)
        network->starting = NULL;
    report(network, connection, kind);
    discard(connection);
}

static void give_up(network_t *network, letter_t *connection, const char *why)
{
    buffer_truncate(&connection->event.bytes, 0);
    buffer_append_text(&connection->event.bytes, why);
    connection->event.status = connection->order == ORDER_UPLOAD ? 0 : connection->event.status;
    network_finish(network, connection,
                   connection->order == ORDER_CONNECT ? NETWORK_CLOSED
                   : connection->order == ORDER_FETCH ? NETWORK_FETCH_FAILED
                                                      : NETWORK_UPLOADED);
}

static int write_next(network_t *network, struct lws *wsi)
{
    letter_t *letter = collect(network, &network->unsent);
    if (!letter)
        return 0;
    buffer_t *bytes = &letter->event.bytes;
    int written = lws_write(wsi, (unsigned char *)bytes->data + LWS_PRE, bytes->size - LWS_PRE,
                            LWS_WRITE_TEXT);
    discard(letter);
    if (!STAILQ_EMPTY(&network->unsent))
        lws_callback_on_writable(wsi);
    return written < 0 ? -1 : 0;
}

static int on_socket_event(network_t *network, letter_t *socket, enum lws_callback_reasons reason,
                           const void *in, size_t size)
{
    if (reason == LWS_CALLBACK_CLIENT_ESTABLISHED)
        report(network, socket, NETWORK_OPENED);
    if (reason == LWS_CALLBACK_CLIENT_WRITEABLE)
        return write_next(network, socket->wsi);
    if (reason != LWS_CALLBACK_CLIENT_RECEIVE)
        return 0;
    buffer_append(&socket->event.bytes, in, size);
    if (lws_is_final_fragment(socket->wsi))
        report(network, socket, NETWORK_MESSAGE);
    return socket->event.bytes.size > MAX_MESSAGE_BYTES ? -1 : 0;
}

static const char *explain(const letter_t *connection, const char *library_words)
{
    if (connection->event.distrust)
        return connection->event.distrust;
    if (library_words && (strstr(library_words, "SSL") || starts_with(library_words, "tls")))
        return "HTTPS could not be set up; should the link begin with http://?";
    return library_words ? library_words : "no answer";
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                    size_t size)
{
    if (reason == LWS_CALLBACK_OPENSSL_LOAD_EXTRA_CLIENT_VERIFY_CERTS)
        trust_set_up(user, &((network_t *)lws_context_user(lws_get_context(wsi)))->link);
    letter_t *connection = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    if (!connection)
        return 0;
    network_t *network = lws_context_user(lws_get_context(wsi));
    connection->wsi = wsi;
    if (reason == LWS_CALLBACK_ESTABLISHED_CLIENT_HTTP ||
        reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR)
        connection->event.status = lws_http_client_http_response(wsi);

    if (reason == LWS_CALLBACK_OPENSSL_PERFORM_SERVER_CERT_VERIFICATION) {
        bool trusted = size != 0;
        connection->event.distrust = trusted ? NULL : trust_explain(user);
        return !trusted;
    }
    if (reason == LWS_CALLBACK_CLIENT_CONNECTION_ERROR)
        give_up(network, connection, explain(connection, in));
    else if (reason == LWS_CALLBACK_WSI_DESTROY)
        give_up(network, connection, "the connection was closed");
    else if (connection->order >= ORDER_FETCH)
        return transfer_callback(network, connection, reason, in, size);
    else
        return on_socket_event(network, connection, reason, in, size);
    return 0;
}

static const struct lws_protocols protocols[] = {{.name = "scenecast", .callback = on_event}, {0}};

static void start(network_t *network, letter_t *connection)
{
    const link_t *link = &network->link;
    static const char *const methods[] = {[ORDER_FETCH] = "GET", [ORDER_UPLOAD] = "POST"};
    char path[2 * LINK_MAX_BYTES];
    lws_snprintf(path, sizeof path, "%s%s", link->path,
                 connection->target ? connection->target : "ws");
    network->starting = connection;
    struct lws *wsi = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = network->context,
        .address = link->host,
        .port = link->port,
        .host = link->authority,
        .path = path,
        .method = methods[connection->order],
        .alpn = "http/1.1",
        .ssl_connection = trust_flags(link),
        .local_protocol_name = protocols[0].name,
        .opaque_user_data = connection,
    });
    if (network->starting) {
        connection->wsi = wsi;
        if (!wsi)
            give_up(network, connection, "no such host");
        else if (connection->order == ORDER_FETCH)
            lws_set_timer_usecs(wsi, DOWNLOAD_STALL_S * LWS_US_PER_SEC);
    }
    network->starting = NULL;
}

static void obey(network_t *network, letter_t *letter)
{
    if (letter->order == ORDER_CONNECT || letter->order == ORDER_DISCONNECT) {
        discard_all(network, &network->unsent);
        if (network->socket) {
            lws_set_timeout(network->socket->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
            give_up(network, network->socket, "");
        }
    }
    if (letter->order == ORDER_CONNECT)
        network->socket = letter;

    if (letter->order == ORDER_CONNECT || letter->order >= ORDER_FETCH) {
        start(network, letter);
    } else if (letter->order == ORDER_SEND && network->socket) {
        post(network, &network->unsent, letter);
        lws_callback_on_writable(network->socket->wsi);
    } else {
        discard(letter);
    }
}

static void *run(void *argument)
{
    network_t *network = argument;
    while (!network->stopping) {
        for (letter_t *letter; (letter = collect(network, &network->orders));)
            obey(network, letter);
        lws_service(network->context, 0);
    }
    return NULL;
}

network_t *network_create(const link_t *link, void (*notify)(void *context), void *context,
                          failure_t *err)
{
    if (link->authorities && !trust_check_authorities(link->authorities, err))
        return NULL;
    network_t *network = memory_alloc(1, sizeof *network);
    network->link = *link;
    network->notify = notify;
    network->notify_context = context;
    pthread_mutex_init(&network->lock, NULL);
    STAILQ_INIT(&network->orders);
    STAILQ_INIT(&network->events);
    STAILQ_INIT(&network->unsent);

    lws_set_log_level(0, NULL);
    network->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = protocols,
        .user = network,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = 2048,
        .pt_serv_buf_size = 64 << 10,
        .timeout_secs = 180,      /* the answer to a model waits for its import */
        .http_proxy_address = "", /* or $http_proxy is obeyed, even for this machine */
        .client_ssl_ca_filepath = link->authorities,
        .options = LWS_SERVER_OPTION_VALIDATE_UTF8 |
                   (link->secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
    });
    if (network->context && pthread_create(&network->thread, NULL, run, network) == 0)
        return network;
    failure_set(err, "cannot start the network library");
    if (network->context)
        lws_context_destroy(network->context);
    free(network);
    return NULL;
}

void network_destroy(network_t *network)
{
    if (!network)
        return;
    network->stopping = true;
    lws_cancel_service(network->context);
    pthread_join(network->thread, NULL);
    lws_context_destroy(network->context);
    discard_all(network, &network->orders);
    discard_all(network, &network->events);
    discard_all(network, &network->unsent);
    free(network);
}

static letter_t *new_order(const network_t *network, order_t order)
{
    letter_t *letter = memory_alloc(1, sizeof *letter);
    letter->order = order;
    letter->event.socket = network->socket_number;
    return letter;
}

static void give_order(network_t *network, letter_t *letter)
{
    post(network, &network->orders, letter);
    lws_cancel_service(network->context);
}

void network_connect(network_t *network)
{
    network->socket_number++;
    give_order(network, new_order(network, ORDER_CONNECT));
}

void network_disconnect(network_t *network)
{
    network->socket_number++;
    give_order(network, new_order(network, ORDER_DISCONNECT));
}

void network_send(network_t *network, const char *text, size_t size)
{
    letter_t *letter = new_order(network, ORDER_SEND);
    buffer_extend(&letter->event.bytes, LWS_PRE);
    buffer_append(&letter->event.bytes, text, size);
    give_order(network, letter);
}

void network_fetch(network_t *network, const char *asset)
{
    letter_t *letter = new_order(network, ORDER_FETCH);
    lws_strncpy(letter->event.asset, asset, sizeof letter->event.asset);
    letter->target = path_format("assets/%s", asset);
    give_order(network, letter);
}

bool network_upload(network_t *network, const char *route, const char *path, failure_t *err)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;
    if (!file)
        return fail(err, "%s: %s.", path_leaf(path), strerror(errno));

    char name[MAX_URL_NAME + 1];
    letter_t *letter = new_order(network, ORDER_UPLOAD);
    letter->target =
        path_format("%s?name=%s", route, lws_urlencode(name, path_leaf(path), sizeof name));
    letter->file = file;
    letter->file_size = (size_t)status.st_size;
    letter->key = network->link.key;
    give_order(network, letter);
    return true;
}

bool network_take(network_t *network, network_event_t *event)
{
    for (letter_t *letter; (letter = collect(network, &network->events)); discard(letter)) {
        if (letter->event.kind >= NETWORK_FETCHED ||
            letter->event.socket == network->socket_number) {
            *event = letter->event;
            free(letter);
            return true;
        }
    }
    return false;
}
