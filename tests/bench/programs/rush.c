/* Many viewers who arrive in the same instant, each in a browser's order: the page; its files, on a
 * connection each; the socket; then the scene that the state names, while the client core's own
 * connection probes the clock.
 *
 * Once all have the scene and a settled clock, it prints the seconds that took and the bytes that
 * they were sent, and holds its connections open: leaving is no part of joining. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "client/core/connection.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/descriptors.h"
#include "tests/bench/lib/request.h"
#include "tests/bench/lib/wire.h"

/* A browser opens up to six connections to a host. The socket comes after them in an event. */
enum { MAX_FILES = 6, SOCKET = MAX_FILES, LANES, EVENTS_PER_ROUND = 256 };

typedef enum { AWAITS_PAGE, AWAITS_FILES, AWAITS_STATE, AWAITS_SCENE, AWAITS_CLOCK, JOINED } step_t;

typedef struct {
    step_t step;
    request_t requests[MAX_FILES];
    size_t files_fetched;
    wire_t wire;
    host_t host;
    connection_t connection;
} joiner_t;

typedef struct {
    link_t link;
    char **files;
    size_t file_count;
    joiner_t *joiners;
    size_t count, joined_count;
    size_t frame_bytes;
    int epoll;
} rush_t;

static void host_send(void *wire, const char *text, size_t size)
{
    wire_send(wire, text, size);
}

static void host_give_up(void *wire)
{
    (void)wire;
    errx(EXIT_FAILURE, "the server fell silent for so long that a viewer would reconnect");
}

static void watch(const rush_t *rush, const joiner_t *joiner, size_t lane, int fd)
{
    size_t index = (size_t)(joiner - rush->joiners);
    struct epoll_event event = {.events = EPOLLIN, .data.u64 = index * LANES + lane};
    if (epoll_ctl(rush->epoll, EPOLL_CTL_ADD, fd, &event) != 0)
        err(EXIT_FAILURE, "epoll_ctl");
}

static void fetch_anew(const rush_t *rush, joiner_t *joiner, size_t lane, const char *path)
{
    request_open(&joiner->requests[lane], &rush->link);
    watch(rush, joiner, lane, joiner->requests[lane].fd);
    request_get(&joiner->requests[lane], &rush->link, path);
}

static void open_socket(const rush_t *rush, joiner_t *joiner)
{
    joiner->host = (host_t){.context = &joiner->wire,
                            .connect = host_give_up,
                            .disconnect = host_give_up,
                            .send = host_send};
    connection_init(&joiner->connection, &joiner->host, NULL, false, arc4random());
    wire_open(&joiner->wire, &rush->link);
    watch(rush, joiner, SOCKET, joiner->wire.fd);
}

static void take_answer(const rush_t *rush, joiner_t *joiner)
{
    if (joiner->step == AWAITS_PAGE) {
        request_get(&joiner->requests[0], &rush->link, rush->files[0]);
        for (size_t lane = 1; lane < rush->file_count; lane++)
            fetch_anew(rush, joiner, lane, rush->files[lane]);
        joiner->step = AWAITS_FILES;
    } else if (joiner->step == AWAITS_SCENE) {
        joiner->step = AWAITS_CLOCK;
    } else if (++joiner->files_fetched == rush->file_count) {
        open_socket(rush, joiner);
        joiner->step = AWAITS_STATE;
    }
}

static void fetch_scene(const rush_t *rush, joiner_t *joiner, const json_t *state)
{
    char name[128] = "";
    char path[sizeof "assets/" + sizeof name];
    json_copy_text(json_get(state, "scene"), name, sizeof name);
    snprintf(path, sizeof path, "assets/%s", name);
    request_get(&joiner->requests[0], &rush->link, path);
    joiner->step = AWAITS_SCENE;
}

static void take_messages(rush_t *rush, joiner_t *joiner)
{
    bool was_upgraded = joiner->wire.upgraded;
    wire_read(&joiner->wire);
    double now_s = monotonic_s();
    if (joiner->wire.upgraded && !was_upgraded)
        connection_opened(&joiner->connection, now_s);

    size_t size;
    for (json_t *message; (message = wire_take(&joiner->wire, &size)); json_free(message)) {
        rush->frame_bytes += size;
        connection_receive(&joiner->connection, message, now_s);
        if (joiner->step == AWAITS_STATE && json_is_text(json_get(message, "type"), "state"))
            fetch_scene(rush, joiner, message);
    }
}

/* Returns when the next probe is due. */
static double tick_all(rush_t *rush)
{
    double due_s = INFINITY;
    for (joiner_t *joiner = rush->joiners; joiner < rush->joiners + rush->count; joiner++) {
        if (!joiner->wire.upgraded)
            continue;
        due_s = maths_min(due_s, connection_tick(&joiner->connection, monotonic_s()));
        if (joiner->step == AWAITS_CLOCK && !server_clock_is_settling(&joiner->connection.clock)) {
            joiner->step = JOINED;
            rush->joined_count++;
        }
    }
    return due_s;
}

static void run_round(rush_t *rush, double until_s)
{
    struct epoll_event events[EVENTS_PER_ROUND];
    double wait_s = maths_max(until_s - monotonic_s(), 0);
    int count = epoll_wait(rush->epoll, events, EVENTS_PER_ROUND, (int)ceil(wait_s * 1000));
    for (int i = 0; i < count; i++) {
        joiner_t *joiner = &rush->joiners[events[i].data.u64 / LANES];
        size_t lane = events[i].data.u64 % LANES;
        if (lane == SOCKET)
            take_messages(rush, joiner);
        else if (request_read(&joiner->requests[lane]))
            take_answer(rush, joiner);
    }
}

static void print_report(const rush_t *rush, double seconds)
{
    size_t bytes = rush->frame_bytes;
    for (size_t i = 0; i < rush->count; i++) {
        for (size_t lane = 0; lane < rush->file_count; lane++)
            bytes += rush->joiners[i].requests[lane].received;
    }
    printf("{\"seconds\":%.6f,\"bytes\":%zu}\n", seconds, bytes);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc < 5 || argc > 4 + MAX_FILES)
        errx(EXIT_FAILURE, "usage: rush LINK VIEWERS SECONDS FILE... (at most %d)", MAX_FILES);
    double end_s = argument_deadline(argv[3]);
    rush_t rush = {
        .link = argument_link(argv[1]),
        .files = argv + 4,
        .file_count = (size_t)argc - 4,
        .count = (size_t)argument_number(argv[2], CROWD_MAX),
        .epoll = epoll_create1(0),
    };
    rush.joiners = memory_alloc(rush.count, sizeof *rush.joiners);
    descriptors_raise_limit();

    double start_s = monotonic_s();
    for (size_t i = 0; i < rush.count; i++)
        fetch_anew(&rush, &rush.joiners[i], 0, "");
    double due_s = end_s;
    while (rush.joined_count < rush.count) {
        if (monotonic_s() > end_s)
            errx(EXIT_FAILURE, "only %zu viewers joined", rush.joined_count);
        run_round(&rush, maths_min(due_s, end_s));
        due_s = tick_all(&rush);
    }
    print_report(&rush, monotonic_s() - start_s);
    sleep((unsigned)maths_max(end_s - monotonic_s(), 0));

    for (size_t i = 0; i < rush.count; i++) {
        wire_close(&rush.joiners[i].wire);
        for (size_t lane = 0; lane < rush.file_count; lane++)
            request_close(&rush.joiners[i].requests[lane]);
    }
    free(rush.joiners);
    return EXIT_SUCCESS;
}
