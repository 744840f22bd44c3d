#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/json_writer.h"
#include "common/host/monotonic.h"
#include "server/cli/actions.h"
#include "server/cli/terminal.h"
#include "server/files/reloader.h"
#include "server/files/sibling.h"
#include "server/files/user_folder.h"
#include "server/net/listener.h"
#include "server/net/transport.h"
#include "server/room/recorder.h"

enum { LONELY_S = 45 };

typedef struct {
    const options_t *options;
    listener_t listener;
    pass_t pass;
    room_t *room;
    recording_t recording; /* that it replays */
    recorder_t *recorder;
    delivery_t reloads;
    int signal_fd;
    pid_t window; /* 0 unless it is open */
    transport_t *transport;
    int lonely_timer;
    bool stopping;
    double ended_s;
} server_t;

/* Call before any thread starts, so that all of them inherit the mask. */
static int take_over_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGCHLD);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

static void on_signal(void *context, double now_s)
{
    (void)now_s;
    server_t *server = context;
    struct signalfd_siginfo received;
    while (read(server->signal_fd, &received, sizeof received) > 0)
        server->stopping |= received.ssi_signo != SIGCHLD;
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

/* The commonest reason for a hall that cannot join, and one that nothing else reports. */
static void on_lonely(void *context, double now_s)
{
    (void)now_s;
    server_t *server = context;
    uint64_t expirations;
    if (read(server->lonely_timer, &expirations, sizeof expirations) <= 0 ||
        transport_has_had_visitors(server->transport))
        return;
    fprintf(
        stderr,
        "No other device has connected yet. If phones cannot open the link, the Wi-Fi may have\n"
        "client isolation, which keeps its devices apart; campus and guest networks often do.\n"
        "  - Put this machine on the wired network, which the Wi-Fi can usually reach.\n"
        "  - Or run scenecast on a department's server, and present from a browser.\n"
        "  - Or, for a small room, have everyone join a phone's hotspot or a travel router.\n"
        "Also check that this machine's firewall allows TCP port %d.\n",
        server->listener.port);
}

static void set_origin(pass_t *pass, const char *host, int port)
{
    snprintf(pass->origin, sizeof pass->origin, "http://%s:%d", host, port);
}

/* The link goes through a pipe, which keeps the key out of process lists. */
static void open_window(server_t *server)
{
    pass_t local = server->pass;
    char link[LINK_BYTES];
    set_origin(&local, server->listener.local_host, server->listener.port);
    format_link(&local, true, link);

    int ends[2];
    failure_t err = {"cannot open the window: no pipe to it"};
    if (pipe2(ends, O_CLOEXEC) == 0) {
        dprintf(ends[1], "%s\n", link);
        close(ends[1]);
        server->window = sibling_start((const char *[]){"scenecast-view", "-", NULL},
                                       (int[]){ends[0], STDERR_FILENO, -1}, &err);
        close(ends[0]);
    }
    if (server->window <= 0)
        print_problem(&err);
}

static void announce_json(const pass_t *pass)
{
    char link[LINK_BYTES];
    buffer_t line = {0};
    json_begin_object(&line, NULL);
    format_link(pass, false, link);
    json_put_string(&line, "join", link);
    format_link(pass, true, link);
    json_put_string(&line, "present", link);
    json_put_string(&line, "key", pass->key);
    json_end_object(&line);
    puts(line.data);
    buffer_free(&line);
}

/* The command names the room in full, so it works from any folder and beside other servers. */
static void print_link_command(const options_t *options)
{
    const char *scene = options->scene ? options->scene : DEFAULT_LESSON;
    char *file = show_is_lesson(scene) ? NULL : realpath(scene, NULL);
    char *state = options->state ? realpath(options->state, NULL) : NULL;
    print_shell_word(program_invocation_name);
    fputs(" link ", stdout);
    print_shell_word(file ? file : scene);
    fputs(" --presenter", stdout);
    if (state) {
        fputs(" --state ", stdout);
        print_shell_word(state);
    }
    free(state);
    free(file);
}

/* This terminal may be on the projector, so the key is not shown. */
static void announce(const server_t *server, const char *name)
{
    char link[LINK_BYTES];
    format_link(&server->pass, false, link);
    printf("\nScenecast is %s %s.\n\n", server->recording.blocks.size ? "replaying" : "showing",
           name);
    print_qr_code(link);
    printf("\n  Join:     %s\n", link);
    printf("  Control:  run `");
    print_link_command(server->options);
    printf("` for the presenter's link\n");
    if (server->listener.others[0])
        printf("  Also at:  %s; choose one with --bind\n", server->listener.others);
    if (server->recorder) {
        fputs("  Record:   ", stdout);
        print_shell_word(server->options->record);
        double earlier_s = recorder_earlier_s(server->recorder);
        printf(earlier_s > 0 ? ", after the %.0f s that it has\n" : "\n", earlier_s);
    }
    printf("  Stop:     Ctrl-C\n\n");
}

static bool open_room(server_t *server, const char *scene, failure_t *err)
{
    const options_t *options = server->options;
    if (!listener_open(&server->listener, options->bind, options->port, err))
        return false;
    set_origin(&server->pass, server->listener.public_host, server->listener.port);
    if (!pass_claim(options->state, scene, options->fresh, &server->pass, err))
        return false;
    if (err->message[0])
        print_problem(err);
    server->signal_fd = take_over_signals();
    server->recorder = options->record ? recorder_open(options->record, err) : NULL;
    return server->recorder || !options->record;
}

/* Prints any problem. */
static show_t *load_show(server_t *server, show_source_t source, buffer_t *paths)
{
    failure_t err;
    if (server->options->action == ACTION_REPLAY)
        return open_recording(source.scene, &server->recording);
    if (!server->options->json && model_format_of(source.scene) != FORMAT_NONE)
        puts("Preparing the model…");
    show_t *show = show_load(source, paths, &err);
    if (show)
        show_publish(show);
    else
        fprintf(stderr, "%s\n", err.message);
    return show;
}

static bool run(server_t *server, show_t *show)
{
    failure_t err;
    server->room = room_create(show, &server->pass, arc4random(), 0);
    if (server->options->action == ACTION_REPLAY)
        room_replay(server->room, &server->recording, 0);
    if (server->recorder)
        room_tap(server->room, recorder_sink(server->recorder), 0);
    double start_s = monotonic_s();
    transport_t *transport = transport_create(server->room, server->listener.fd, start_s, &err);
    if (!transport) {
        room_destroy(server->room);
        return print_problem(&err);
    }
    server->transport = transport;
    server->lonely_timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (!server->listener.private_to_machine)
        timerfd_settime(server->lonely_timer, 0, &(struct itimerspec){.it_value.tv_sec = LONELY_S},
                        NULL);
    transport_watch(transport, server->lonely_timer, on_lonely, server);
    transport_watch(transport, server->signal_fd, on_signal, server);
    transport_watch(transport, server->reloads.fd, on_reload, server);

    if (server->options->json)
        announce_json(&server->pass);
    else
        announce(server, show->name);
    fflush(stdout);
    if (server->options->window)
        open_window(server);

    while (!server->stopping)
        transport_serve(transport);

    if (server->window > 0)
        kill(server->window, SIGTERM);
    close(server->lonely_timer);
    import_abandon_all();
    transport_destroy(transport);
    server->ended_s = monotonic_s() - start_s;
    room_destroy(server->room);
    return true;
}

bool action_serve(const options_t *options)
{
    const char *scene = options->scene ? options->scene : DEFAULT_LESSON;
    server_t server = {.options = options};
    buffer_t paths = {0};
    failure_t err;
    bool served = false;

    char *state = state_folder(options->state);
    show_source_t source = {scene, options->z_up, state};
    show_t *show = load_show(&server, source, &paths);
    if (show && !open_room(&server, scene, &err)) {
        print_problem(&err);
        show_destroy(show);
    } else if (show) {
        print_warnings(show);
        delivery_init(&server.reloads);
        reloader_t *reloader =
            paths.size ? reloader_create(source, &paths, &server.reloads, &err) : NULL;
        if (paths.size && !reloader)
            print_problem(&err);
        served = run(&server, show);
        reloader_destroy(reloader);
        delivery_free(&server.reloads);
        close(server.signal_fd);
    }
    recorder_close(server.recorder, server.ended_s);
    recording_free(&server.recording);
    buffer_free(&paths);
    free(state);
    return served;
}
