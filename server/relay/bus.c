#include "server/relay/bus.h"

#include <openssl/crypto.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "server/files/scribe.h"

enum {
    MAX_SUBJECTS = 2,
    MAX_QUEUED_BYTES = 8 << 20, /* each way */
    MAX_QUEUED_MESSAGES = 16384,
    TIMEOUT_MS = 2000,
    PING_INTERVAL_MS = 1000,
    RETRY_MS = 200,
    GOODBYE_MS = 300,
};

typedef struct {
    natsMsg *message;
    double arrived_s;
} arrival_t;

struct bus {
    natsOptions *options;
    char space[WIRE_MAX_NAME];
    char subjects[MAX_SUBJECTS][WIRE_MAX_SUBJECT];
    int subject_count;
    int news_fd, stop_fd;
    atomic_bool connected, tried;
    scribe_t *writer;

    bool started;
    pthread_t dialler;
    pthread_mutex_t connection_lock;
    natsConnection *connection;
    natsSubscription *subscriptions[MAX_SUBJECTS];

    pthread_mutex_t lock; /* over the rest */
    buffer_t arrivals;
    size_t arrived_bytes;
    failure_t last_said;
};

/* Not twice in a row, however often the same thing goes wrong. */
static void say(bus_t *bus, const char *what, const char *detail)
{
    failure_t said;
    failure_set(&said, "%s%s", what, detail);
    pthread_mutex_lock(&bus->lock);
    if (strcmp(said.message, bus->last_said.message) != 0)
        fprintf(stderr, "%s\n", said.message);
    bus->last_said = said;
    pthread_mutex_unlock(&bus->lock);
}

static void on_connected(natsConnection *connection, void *context)
{
    (void)connection;
    bus_t *bus = context;
    if (bus->tried)
        say(bus, "Connected to NATS.", "");
    bus->connected = bus->tried = true;
    eventfd_write(bus->news_fd, 1);
}

static void on_disconnected(natsConnection *connection, void *context)
{
    (void)connection;
    bus_t *bus = context;
    if (atomic_exchange(&bus->connected, false))
        say(bus, "scenecast: lost NATS; trying again", "");
    eventfd_write(bus->news_fd, 1);
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *context)
{
    (void)connection;
    (void)subscription;
    bus_t *bus = context;
    if (status == NATS_NOT_PERMITTED)
        say(bus, "scenecast: NATS does not let this user into the space ", bus->space);
    else if (status != NATS_SLOW_CONSUMER) /* which shows as a gap, and heals */
        say(bus, "scenecast: NATS: ", natsStatus_GetText(status));
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context)
{
    (void)connection;
    (void)subscription;
    bus_t *bus = context;
    arrival_t arrival = {message, monotonic_s()};
    pthread_mutex_lock(&bus->lock);
    size_t count = BUFFER_COUNT(&bus->arrivals, arrival_t);
    bool room = bus->arrived_bytes < MAX_QUEUED_BYTES && count < MAX_QUEUED_MESSAGES;
    if (room) {
        *BUFFER_PUSH(&bus->arrivals, arrival_t) = arrival;
        bus->arrived_bytes += (size_t)natsMsg_GetDataLength(message);
    }
    pthread_mutex_unlock(&bus->lock);
    if (!room)
        natsMsg_Destroy(message);
    else if (count == 0)
        eventfd_write(bus->news_fd, 1);
}

static void hang_up(bus_t *bus)
{
    bus->connected = false;
    pthread_mutex_lock(&bus->connection_lock);
    for (int i = 0; i < bus->subject_count; i++) {
        natsSubscription_Destroy(bus->subscriptions[i]);
        bus->subscriptions[i] = NULL;
    }
    natsConnection_Destroy(bus->connection);
    bus->connection = NULL;
    pthread_mutex_unlock(&bus->connection_lock);
}

static void dial(bus_t *bus)
{
    natsConnection *connection = NULL;
    natsStatus status = natsConnection_Connect(&connection, bus->options);
    for (int i = 0; status == NATS_OK && i < bus->subject_count; i++)
        status = natsConnection_Subscribe(&bus->subscriptions[i], connection, bus->subjects[i],
                                          on_message, bus);
    if (status == NATS_OK)
        status = natsConnection_FlushTimeout(connection, TIMEOUT_MS);
    pthread_mutex_lock(&bus->connection_lock);
    bus->connection = connection;
    pthread_mutex_unlock(&bus->connection_lock);
    if (status == NATS_OK) {
        on_connected(connection, bus);
        return;
    }
    hang_up(bus);
    say(bus, "scenecast: cannot connect to NATS, and will keep trying: ",
        status == NATS_CONNECTION_AUTH_FAILED     ? "it refuses the credentials"
        : status == NATS_SECURE_CONNECTION_WANTED ? "it does not offer TLS"
        : status == NATS_SSL_ERROR                ? "its certificate is not trusted; see --nats-ca"
                                                  : natsStatus_GetText(status));
    bus->tried = true;
    eventfd_write(bus->news_fd, 1);
}

/* The library reconnects by itself, but does not say why a first attempt failed if it is to retry
 * that, and gives up on credentials that are refused twice. */
static void *keep_dialling(void *argument)
{
    bus_t *bus = argument;
    do {
        if (bus->connection && natsConnection_IsClosed(bus->connection))
            hang_up(bus);
        if (!bus->connection)
            dial(bus);
    } while (poll(&(struct pollfd){bus->stop_fd, POLLIN, 0}, 1, 2 * RETRY_MS) == 0);
    return NULL;
}

/* On the writer's thread. The bytes are a subject, its NUL and the message. */
static void write_message(void *context, const char *bytes, size_t size)
{
    bus_t *bus = context;
    size_t skipped = strlen(bytes) + 1;
    pthread_mutex_lock(&bus->connection_lock);
    if (bus->connection && bus->connected)
        natsConnection_Publish(bus->connection, bytes, bytes + skipped, (int)(size - skipped));
    pthread_mutex_unlock(&bus->connection_lock);
}

static void publish(void *context, const char *subject, const buffer_t *message)
{
    bus_t *bus = context;
    if (!bus->connected || scribe_backlog(bus->writer) > MAX_QUEUED_BYTES)
        return;
    scribe_post_named(bus->writer, write_message, bus, subject, message);
}

static void set_options(bus_t *bus)
{
    natsOptions *options = bus->options;
    natsOptions_SetName(options, "scenecast");
    natsOptions_SetTimeout(options, TIMEOUT_MS);
    natsOptions_SetWriteDeadline(options, TIMEOUT_MS);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetPingInterval(options, PING_INTERVAL_MS);
    natsOptions_SetMaxPingsOut(options, 2);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RETRY_MS);
    natsOptions_SetReconnectJitter(options, RETRY_MS / 2, RETRY_MS);
    natsOptions_SetReconnectBufSize(options, 1); /* what waited would only be stale */
    natsOptions_SetMaxPendingMsgs(options, MAX_QUEUED_MESSAGES);
    natsOptions_SetDisconnectedCB(options, on_disconnected, bus);
    natsOptions_SetReconnectedCB(options, on_connected, bus);
    natsOptions_SetErrorHandler(options, on_error, bus);
    /* One thread for every subscription keeps their messages in the order that they came. */
    natsOptions_UseGlobalMessageDelivery(options, true);
}

/* After using TLS, libnats 3.4 frees a list that OpenSSL would free again at exit. */
void bus_prepare_process(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, NULL);
}

bus_t *bus_create(nats_settings_t settings, failure_t *err)
{
    bus_t *bus = memory_alloc(1, sizeof *bus);
    *bus = (bus_t){
        .news_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
        .stop_fd = eventfd(0, EFD_CLOEXEC),
        .writer = scribe_create(),
        .connection_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (natsOptions_Create(&bus->options) != NATS_OK)
        abort(); /* out of memory */
    set_options(bus);
    if (nats_login(settings, bus->options, bus->space, err))
        return bus;
    bus_destroy(bus);
    return NULL;
}

static void ignore(void *context, const char *subject, const buffer_t *bytes, double arrived_s)
{
    (void)context;
    (void)subject;
    (void)bytes;
    (void)arrived_s;
}

void bus_destroy(bus_t *bus)
{
    if (!bus)
        return;
    scribe_destroy(bus->writer);
    eventfd_write(bus->stop_fd, 1);
    if (bus->started)
        pthread_join(bus->dialler, NULL);
    if (bus->connected)
        natsConnection_FlushTimeout(bus->connection, GOODBYE_MS);
    hang_up(bus);
    natsOptions_Destroy(bus->options);
    /* Until the library's threads have ended, they may still call back. */
    if (nats_CloseAndWait(TIMEOUT_MS) != NATS_OK)
        return;
    bus_deliver(bus, ignore, NULL);
    close(bus->news_fd);
    close(bus->stop_fd);
    free(bus);
}

const char *bus_space(const bus_t *bus)
{
    return bus->space;
}

void bus_subscribe(bus_t *bus, const char *subject)
{
    snprintf(bus->subjects[bus->subject_count++], WIRE_MAX_SUBJECT, "%s", subject);
}

void bus_start(bus_t *bus)
{
    bus->started = pthread_create(&bus->dialler, NULL, keep_dialling, bus) == 0;
}

bool bus_is_connected(const bus_t *bus)
{
    return bus->connected;
}

bool bus_has_tried(const bus_t *bus)
{
    return bus->tried;
}

postbox_t bus_postbox(bus_t *bus)
{
    return (postbox_t){publish, bus};
}

int bus_fd(const bus_t *bus)
{
    return bus->news_fd;
}

void bus_deliver(bus_t *bus, hear_fn *hear, void *context)
{
    eventfd_t count;
    eventfd_read(bus->news_fd, &count);
    pthread_mutex_lock(&bus->lock);
    buffer_t arrivals = bus->arrivals;
    bus->arrivals = (buffer_t){0};
    bus->arrived_bytes = 0;
    pthread_mutex_unlock(&bus->lock);

    for (size_t i = 0; i < BUFFER_COUNT(&arrivals, arrival_t); i++) {
        arrival_t arrival = BUFFER_ITEMS(&arrivals, arrival_t)[i];
        /* The library ends a message's data with a NUL. */
        buffer_t bytes = {(char *)natsMsg_GetData(arrival.message),
                          (size_t)natsMsg_GetDataLength(arrival.message)};
        hear(context, natsMsg_GetSubject(arrival.message), &bytes, arrival.arrived_s);
        natsMsg_Destroy(arrival.message);
    }
    buffer_free(&arrivals);
}
