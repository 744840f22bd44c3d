/* Serves other machines' rooms. */
#include "server/relay/relay.h"

#include <stdio.h>
#include <unistd.h>

#include "common/host/monotonic.h"
#include "server/cli/actions.h"
#include "server/cli/signals.h"
#include "server/cli/terminal.h"
#include "server/net/transport.h"
#include "server/relay/bus.h"

typedef struct {
    listener_t listener;
    site_t site;
    int signal_fd;
    bus_t *bus;
    relay_t *relay;
    double start_s;
    transport_t *transport;
    bool has_news, stopping;
} service_t;

static void on_signal(void *context, double now_s)
{
    (void)now_s;
    service_t *service = context;
    service->stopping |= signals_read(service->signal_fd);
}

static void hear(void *context, const char *subject, const buffer_t *bytes, double arrived_s)
{
    service_t *service = context;
    service->has_news |=
        relay_receive(service->relay, subject, bytes, arrived_s - service->start_s);
}

static void on_bus(void *context, double now_s)
{
    service_t *service = context;
    service->has_news = false;
    bus_deliver(service->bus, hear, service);
    relay_set_connected(service->relay, bus_is_connected(service->bus), now_s);
    if (service->has_news)
        transport_retry(service->transport);
}

static void run(service_t *service, bool json)
{
    transport_watch(service->transport, service->signal_fd, on_signal, service);
    transport_watch(service->transport, bus_fd(service->bus), on_bus, service);
    for (int i = 0; i < RELAY_SUBJECTS; i++)
        bus_subscribe(service->bus, relay_subject(service->relay, i));
    bus_start(service->bus);

    /* Once it says that it is ready, every room's link works. */
    while (!service->stopping && !relay_has_heard_all(service->relay) &&
           (bus_is_connected(service->bus) || !bus_has_tried(service->bus)))
        transport_serve(service->transport);
    if (json)
        printf("{\"port\":%d}\n", service->listener.port);
    else
        printf("Scenecast is relaying at %s. Start each server with that as its --public-url.\n",
               service->site.origin);
    fflush(stdout);
    while (!service->stopping)
        transport_serve(service->transport);
}

bool action_relay(const options_t *options)
{
    service_t service = {.signal_fd = signals_take_over(), .start_s = monotonic_s()};
    failure_t err;
    nats_settings_t nats = options->nats;
    nats.in_every_space = true;
    service.bus = bus_create(nats, &err);
    if (service.bus && listener_open(&service.listener, options->bind, options->port, &err) &&
        site_init(&service.site, &service.listener, options->public_url, options->cert,
                  options->cert_key, &err)) {
        char name[PASS_KEY_LENGTH + 1];
        pass_draw_key(name);
        name[PASS_KEY_LENGTH / 2] = '\0';
        service.relay =
            relay_create(name, bus_postbox(service.bus), (size_t)options->cache_mb << 20);
        service.transport = transport_create(relay_venue(service.relay), &service.site,
                                             service.listener.fd, service.start_s, &err);
    }
    bool served = service.transport || print_problem(&err);
    if (served) {
        run(&service, options->json);
        transport_destroy(service.transport);
    }
    if (service.relay)
        relay_destroy(service.relay);
    bus_destroy(service.bus);
    close(service.signal_fd);
    return served;
}
