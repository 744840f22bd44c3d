/* The connection to NATS. The library connects, fails over and reads on threads of its own, and may
 * block while it writes, so the serving thread only ever touches queues. */
#ifndef SERVER_RELAY_BUS_H
#define SERVER_RELAY_BUS_H

#include "server/relay/nats_login.h"

typedef struct bus bus_t;

/* Call before anything uses OpenSSL. */
void bus_prepare_process(void);

/* Fails only for settings that cannot be used. Block signals first. */
bus_t *bus_create(nats_settings_t settings, failure_t *err);

/* Sends what is waiting, if that is quick. */
void bus_destroy(bus_t *bus);

const char *bus_space(const bus_t *bus);

/* Subscriptions come first. The bus then keeps trying to connect, and tells the terminal how that
 * goes. */
void bus_subscribe(bus_t *bus, const char *subject);
void bus_start(bus_t *bus);

bool bus_is_connected(const bus_t *bus);

/* Whether it has connected, or failed to, at least once. */
bool bus_has_tried(const bus_t *bus);

/* What is published while it is not connected, or far behind, is lost. */
postbox_t bus_postbox(bus_t *bus);

/* Readable when a message has come, or the connection has come or gone. */
int bus_fd(const bus_t *bus);

/* Hands over each message that has come, in order, with its time on the monotonic clock. */
typedef void hear_fn(void *context, const char *subject, const buffer_t *bytes, double arrived_s);
void bus_deliver(bus_t *bus, hear_fn *hear, void *context);

#endif
