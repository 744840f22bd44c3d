/* Serves one room: a scene, or a replay. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/host/monotonic.h"
#include "server/cli/actions.h"
#include "server/cli/announce.h"
#include "server/cli/signals.h"
#include "server/cli/terminal.h"
#include "server/cli/window.h"
#include "server/files/importer.h"
#include "server/files/reloader.h"
#include "server/files/user_folder.h"
#include "server/net/transport.h"
#include "server/relay/bus.h"
#include "server/relay/uplink.h"
#include "server/room/keeper.h"
#include "server/room/recorder.h"

#define DIALLING_S 0.5 /* the longest that the links wait for NATS */
#define SETTLING_S 0.1 /* and then for the relays to take the room up */

enum { LONELY_S = 45 };

/* In the order in which they are made. */
typedef struct {
    const options_t *options;
    show_source_t source;
    buffer_t paths;        /* that the show was read from */
    recording_t recording; /* that it replays */

    listener_t listener;
    site_t site;
    pass_t pass;
    char *folder;  /* the room's */
    bool relinked; /* the links are not those that it last had */
    int signal_fd, lonely_timer;
    delivery_t reloads;
    reloader_t *reloader;

    room_t *room;
    keeper_t *keeper;
    recorder_t *recorder;
    bus_t *bus;
    uplink_t *uplink;
    bool linked; /* to NATS */
    double start_s;
    transport_t *transport;
    pid_t window; /* 0 unless it is open */
    bool stopping;
} server_t;

static void on_signal(void *context, double now_s)
{
    (void)now_s;
    server_t *server = context;
    server->stopping |= signals_read(server->signal_fd);
    if (server->window > 0 && waitpid(server->window, NULL, WNOHANG) > 0) {
        server->window = 0;
        if (!server->stopping)
            fputs("The window has closed, and the scene is still live. Ctrl-C stops it.\n", stderr);
    }
}

static void on_reload(void *context, double now_s)
{
    server_t *server = context;
    failure_t err;
    show_t *show = delivery_take(&server->reloads, &err);
    if (!show && !err.message[0])
        return;
    if (show) {
        print_warnings(show);
        fprintf(stderr, "Reloaded %s.\n", show->name);
    } else {
        fprintf(stderr, "%s\nThe last good scene stays up.\n", err.message);
    }
    room_reload(server->room, show, &err, now_s);
}

static void on_lonely(void *context, double now_s)
{
    (void)now_s;
    server_t *server = context;
    uint64_t expirations;
    if (read(server->lonely_timer, &expirations, sizeof expirations) > 0 &&
        !transport_has_had_visitors(server->transport))
        announce_isolation(server->listener.port);
}

/* The authority's time never runs backward, so a message counts from when it is taken. */
static void hear(void *context, const char *subject, const buffer_t *bytes, double arrived_s)
{
    (void)subject;
    (void)arrived_s;
    server_t *server = context;
    uplink_receive(server->uplink, bytes, monotonic_s() - server->start_s);
}

static void on_bus(void *context, double now_s)
{
    server_t *server = context;
    bus_deliver(server->bus, hear, server);
    bool linked = bus_is_connected(server->bus);
    if (linked && !server->linked)
        uplink_beat(server->uplink, now_s);
    server->linked = linked;
}

/* Prints any problem. */
static show_t *load_show(server_t *server)
{
    failure_t err;
    if (server->options->action == ACTION_REPLAY)
        return open_recording(server->source.scene, &server->recording);
    if (!server->options->json && model_format_of(server->source.scene) != FORMAT_NONE)
        puts("Preparing the model…");
    show_t *show = show_load(server->source, &server->paths, &err);
    if (show)
        show_publish(show);
    else
        fprintf(stderr, "%s\n", err.message);
    return show;
}

static bool claim_links(server_t *server, failure_t *err)
{
    const options_t *options = server->options;
    const char *scene = server->source.scene;
    pass_t last = {0};
    bool running;
    pass_find(options->state, scene, &last, &running, err);
    /* Any free port will do, and the last one keeps the links as they were. */
    bool same_port = options->port == 0 && last.port > 0 && !options->fresh &&
                     listener_open(&server->listener, options->bind, last.port, err);
    if (!(same_port || listener_open(&server->listener, options->bind, options->port, err)) ||
        !site_init(&server->site, &server->listener, options->public_url, options->cert,
                   options->cert_key, err))
        return false;

    pass_t *pass = &server->pass;
    memcpy(pass->origin, server->site.origin, sizeof pass->origin);
    pass->port = server->listener.port;
    if (!pass_claim(options->state, scene, options->fresh, pass, err))
        return false;
    if (err->message[0])
        print_problem(err);
    server->folder = pass_folder(options->state, scene);
    server->relinked = strcmp(last.code, pass->code) != 0 || last.port != pass->port ||
                       strcmp(last.origin, pass->origin) != 0;
    return true;
}

/* Takes over the show. */
static bool open_room(server_t *server, show_t *show, failure_t *err)
{
    const options_t *options = server->options;
    server->room = room_create(show, &server->pass, arc4random(), 0);
    if (options->action == ACTION_REPLAY) {
        room_replay(server->room, &server->recording, 0);
        return true;
    }
    if (options->record && !(server->recorder = recorder_open(options->record, err)))
        return false;
    server->keeper = keeper_start(server->room, server->folder, options->fresh, 0, err);
    if (server->keeper && server->recorder)
        room_tap(server->room, recorder_sink(server->recorder), 0);
    return server->keeper;
}

static bool open_uplink(server_t *server, failure_t *err)
{
    if (!server->options->nats.urls)
        return true;
    server->bus = bus_create(server->options->nats, err);
    server->uplink = server->bus ? uplink_create(server->room, bus_space(server->bus),
                                                 bus_postbox(server->bus), 0, err)
                                 : NULL;
    return server->uplink;
}

/* Serving goes on meanwhile, so a projector that is reconnecting does not wait. */
static void reach_relays(server_t *server)
{
    transport_watch(server->transport, bus_fd(server->bus), on_bus, server);
    bus_subscribe(server->bus, uplink_subject(server->uplink));
    bus_start(server->bus);
    for (double until_s = monotonic_s() + DIALLING_S;
         !bus_has_tried(server->bus) && monotonic_s() < until_s;)
        transport_serve_until(server->transport, until_s);
    for (double until_s = monotonic_s() + SETTLING_S;
         bus_is_connected(server->bus) && monotonic_s() < until_s;)
        transport_serve_until(server->transport, until_s);
}

static bool open_doors(server_t *server, failure_t *err)
{
    server->start_s = monotonic_s();
    transport_t *transport = server->transport = transport_create(
        venue_of_room(server->room), &server->site, server->listener.fd, server->start_s, err);
    if (!transport)
        return false;
    if (!server->listener.private_to_machine && !server->options->public_url && !server->uplink)
        timerfd_settime(server->lonely_timer, 0, &(struct itimerspec){.it_value.tv_sec = LONELY_S},
                        NULL);
    transport_watch(transport, server->lonely_timer, on_lonely, server);
    transport_watch(transport, server->signal_fd, on_signal, server);
    transport_watch(transport, server->reloads.fd, on_reload, server);

    if (server->paths.size > 0 && !(server->reloader = reloader_create(
                                        server->source, &server->paths, &server->reloads, err)))
        print_problem(err);
    return true;
}

static void run(server_t *server)
{
    const options_t *options = server->options;
    if (server->uplink)
        reach_relays(server);
    announce_room(options, &server->listener, &server->site, &server->pass, room_name(server->room),
                  server->recorder ? recorder_earlier_s(server->recorder) : 0);
    if (options->window)
        server->window =
            window_start(&server->site, &server->pass, server->folder, server->relinked);

    double asleep_s = 0;
    while (!server->stopping) {
        if (monotonic_has_slept(&asleep_s))
            room_wake(server->room);
        transport_serve(server->transport);
    }
    if (server->window > 0)
        kill(server->window, SIGTERM);
}

static void close_down(server_t *server)
{
    import_abandon_all();
    if (server->transport)
        transport_destroy(server->transport);
    double now_s = server->transport ? monotonic_s() - server->start_s : 0;
    uplink_destroy(server->uplink, now_s);
    bus_destroy(server->bus);
    recorder_close(server->recorder, now_s);
    keeper_stop(server->keeper, now_s);
    room_destroy(server->room);
    reloader_destroy(server->reloader);
    delivery_free(&server->reloads);
    close(server->lonely_timer);
    close(server->signal_fd);
}

bool action_serve(const options_t *options)
{
    char *state = state_folder(options->state);
    server_t server = {options,
                       {options->scene ? options->scene : DEFAULT_LESSON, options->z_up, state}};
    failure_t err;
    bool served = false;
    show_t *show = load_show(&server);
    if (show && claim_links(&server, &err)) {
        print_warnings(show);
        server.signal_fd = signals_take_over();
        server.lonely_timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
        delivery_init(&server.reloads);
        served = (open_room(&server, show, &err) && open_uplink(&server, &err) &&
                  open_doors(&server, &err)) ||
                 print_problem(&err);
        if (served)
            run(&server);
        close_down(&server);
    } else if (show) {
        print_problem(&err);
        show_destroy(show);
    }
    recording_free(&server.recording);
    buffer_free(&server.paths);
    free(server.folder);
    free(state);
    return served;
}
