/* A hall of whole viewer cores on one thread, which evaluate the scene and reconnect as real ones
 * do. The last UNRULY of them keep misbehaving: they freeze, reset their connections, or walk away
 * from them and leave them open.
 *
 * It prints {} once it takes signals. SIGUSR1 prints what the viewers show; see print_report().
 * SIGUSR2 ends the misbehaviour. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/core/viewer_state.h"
#include "client/native/network.h"
#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/descriptors.h"
#include "tests/bench/lib/wire.h"

#define LONGEST_RUN_S 1800.0
#define LONGEST_FREEZE_S 20.0
#define LONGEST_CALM_S 5.0
#define ABANDONED_S 90.0 /* longer than the server waits for a pong */

enum { EVENTS_PER_ROUND = 256, ROUND_MS = 4 };

typedef struct hall hall_t;

typedef struct {
    hall_t *hall;
    viewer_t *viewer;
    wire_t wire; /* its descriptor is -1 while there is none */
    bool refused;
    char wanted[PROTOCOL_ASSET_NAME];
    double due_s;
    bool frozen;
    double mischief_s; /* when it next misbehaves, or thaws */
    int abandoned_fd;
    double abandoned_s;
} member_t;

struct hall {
    link_t link;
    member_t *members;
    size_t count, mischiefs;
    bool calm;
    int epoll, signals;
    network_t *transfers; /* a download serves everyone who is waiting for it */
    char fetching[PROTOCOL_ASSET_NAME];
    uint64_t random;
};

static void watch(const hall_t *hall, int fd, member_t *member, bool watched)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = member};
    epoll_ctl(hall->epoll, watched ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, fd, &event);
}

static void host_disconnect(void *context)
{
    member_t *member = context;
    wire_close(&member->wire);
    member->wire = (wire_t){.fd = -1};
}

static void host_connect(void *context)
{
    member_t *member = context;
    member->refused = !wire_try_open(&member->wire, &member->hall->link);
    watch(member->hall, member->wire.fd, member, true);
}

static void host_send(void *context, const char *text, size_t size)
{
    wire_send(&((member_t *)context)->wire, text, size);
}

static void host_fetch(void *context, const char *asset)
{
    member_t *member = context;
    hall_t *hall = member->hall;
    snprintf(member->wanted, sizeof member->wanted, "%s", asset);
    if (strcmp(hall->fetching, asset) != 0)
        network_fetch(hall->transfers, asset);
    memcpy(hall->fetching, member->wanted, sizeof hall->fetching);
}

static void host_forget(void *context, const char *asset)
{
    member_t *member = context;
    if (strcmp(member->wanted, asset) == 0)
        member->wanted[0] = '\0';
}

static void lose_connection(member_t *member)
{
    host_disconnect(member);
    member->refused = false;
    viewer_closed(member->viewer, monotonic_s());
    member->due_s = 0;
}

static void receive(member_t *member)
{
    bool was_upgraded = member->wire.upgraded;
    if (!wire_read(&member->wire)) {
        lose_connection(member);
        return;
    }
    double now_s = monotonic_s();
    if (member->wire.upgraded && !was_upgraded)
        viewer_opened(member->viewer, now_s);
    size_t size;
    for (json_t *message; (message = wire_take(&member->wire, &size)); json_free(message))
        viewer_receive(member->viewer, message, now_s);
    member->due_s = 0;
}

static void hand_out(hall_t *hall, const network_event_t *event)
{
    if (strcmp(hall->fetching, event->asset) == 0)
        hall->fetching[0] = '\0';
    for (member_t *member = hall->members; member < hall->members + hall->count; member++) {
        if (strcmp(member->wanted, event->asset) != 0)
            continue;
        member->wanted[0] = '\0';
        member->due_s = 0;
        if (event->kind == NETWORK_FETCHED)
            viewer_fetched(member->viewer, event->asset, event->bytes.data, event->bytes.size);
        else
            viewer_fetch_failed(member->viewer, event->asset, event->at_s);
    }
}

static void set_frozen(member_t *member, bool frozen)
{
    member->frozen = frozen;
    watch(member->hall, member->wire.fd, member, !frozen);
}

static void misbehave(member_t *member, double now_s)
{
    hall_t *hall = member->hall;
    double choice = maths_random(hall->random++);
    double share = maths_random(hall->random++);
    member->mischief_s = hall->calm ? INFINITY : now_s + share * LONGEST_CALM_S;
    if (member->frozen || hall->calm) {
        set_frozen(member, false);
        return;
    }
    hall->mischiefs++;
    if (choice < 0.4) {
        set_frozen(member, true);
        member->mischief_s = now_s + share * LONGEST_FREEZE_S;
        return;
    }
    if (choice < 0.6 && now_s > member->abandoned_s + ABANDONED_S) {
        watch(hall, member->wire.fd, member, false);
        close(member->abandoned_fd);
        member->abandoned_fd = dup(member->wire.fd);
        member->abandoned_s = now_s;
    } else if (choice < 0.8) {
        setsockopt(member->wire.fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    }
    lose_connection(member);
}

static void calm_down(hall_t *hall)
{
    hall->calm = true;
    for (member_t *member = hall->members; member < hall->members + hall->count; member++) {
        member->mischief_s = 0;
        close(member->abandoned_fd);
        member->abandoned_fd = -1;
    }
}

typedef struct {
    double least, most;
} range_t;

static void widen(range_t *range, double value, bool first)
{
    *range = first ? (range_t){value, value}
                   : (range_t){maths_min(range->least, value), maths_max(range->most, value)};
}

static void put_range(buffer_t *out, const char *name, range_t range)
{
    json_begin_array(out, name);
    json_put_number(out, NULL, range.least);
    json_put_number(out, NULL, range.most);
    json_end_array(out);
}

/* `live` counts the viewers that are in step. Each range is the least and the most among them:
 * their `epoch`, their `cue` from 1, and what their frames have for each of the `channels`. */
static void print_report(const hall_t *hall)
{
    range_t channels[CHANNEL_MAX] = {0};
    range_t epoch = {0};
    range_t cue = {0};
    uint32_t channel_count = 0;
    size_t live = 0;
    double now_s = monotonic_s();
    for (const member_t *member = hall->members; member < hall->members + hall->count; member++) {
        if (viewer_status(member->viewer) != VIEWER_LIVE)
            continue;
        const frame_t *frame = viewer_frame(member->viewer, now_s);
        channel_count = frame->pose->scene->channel_count;
        for (uint32_t i = 0; i < channel_count; i++)
            widen(&channels[i], frame->values[i], live == 0);
        widen(&epoch, member->viewer->shown->epoch, live == 0);
        widen(&cue, member->viewer->shown->lecture.cue, live == 0);
        live++;
    }
    buffer_t out = {0};
    json_begin_object(&out, NULL);
    json_put_number(&out, "at", now_s);
    json_put_number(&out, "live", (double)live);
    json_put_number(&out, "mischiefs", (double)hall->mischiefs);
    put_range(&out, "epoch", epoch);
    put_range(&out, "cue", cue);
    json_begin_array(&out, "channels");
    for (uint32_t i = 0; i < channel_count; i++)
        put_range(&out, NULL, channels[i]);
    json_end_array(&out);
    json_end_object(&out);
    puts(out.data);
    buffer_free(&out);
}

/* Both at once, or a stream of the first would starve the second. */
static void take_signals(hall_t *hall)
{
    struct signalfd_siginfo received[2];
    ssize_t size = read(hall->signals, received, sizeof received);
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *received; i++) {
        if (received[i].ssi_signo == SIGUSR1)
            print_report(hall);
        else
            calm_down(hall);
    }
}

static void run_round(hall_t *hall)
{
    struct epoll_event events[EVENTS_PER_ROUND];
    int count = epoll_wait(hall->epoll, events, EVENTS_PER_ROUND, ROUND_MS);
    for (int i = 0; i < count; i++) {
        if (events[i].data.ptr)
            receive(events[i].data.ptr);
        else
            take_signals(hall);
    }
    for (network_event_t event; network_take(hall->transfers, &event); buffer_free(&event.bytes)) {
        if (event.kind != NETWORK_PROGRESS)
            hand_out(hall, &event);
    }
    double now_s = monotonic_s();
    for (member_t *member = hall->members; member < hall->members + hall->count; member++) {
        if (now_s >= member->mischief_s)
            misbehave(member, now_s);
        if (!member->frozen && now_s >= member->due_s)
            member->due_s = viewer_tick(member->viewer, monotonic_s());
        if (member->refused)
            lose_connection(member);
    }
}

static int open_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigaddset(&set, SIGUSR2);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &set, 0);
}

static void ignore_news(void *context)
{
    (void)context;
}

static void seat(hall_t *hall, member_t *member, bool unruly)
{
    *member = (member_t){
        .hall = hall,
        .wire.fd = -1,
        .mischief_s = unruly ? monotonic_s() + maths_random(hall->random++) : INFINITY,
        .abandoned_fd = -1,
        .abandoned_s = -INFINITY,
    };
    host_t host = {member, host_connect, host_disconnect, host_send, host_fetch, host_forget};
    member->viewer = viewer_create(&host, &(viewer_options_t){.seed = arc4random()});
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5)
        errx(EXIT_FAILURE, "usage: hall LINK VIEWERS SECONDS [UNRULY]");
    hall_t hall = {
        .link = argument_link(argv[1]),
        .count = (size_t)argument_number(argv[2], CROWD_MAX),
        .epoll = epoll_create1(0),
        .signals = open_signals(),
    };
    double end_s = monotonic_s() + argument_number(argv[3], LONGEST_RUN_S);
    size_t unruly = argc == 5 ? (size_t)argument_number(argv[4], (double)hall.count) : 0;
    failure_t why;
    hall.transfers = network_create(&hall.link, ignore_news, NULL, &why);
    if (!hall.transfers)
        errx(EXIT_FAILURE, "%s", why.message);
    setvbuf(stdout, NULL, _IOLBF, 0);
    descriptors_raise_limit();
    watch(&hall, hall.signals, NULL, true);

    hall.members = memory_alloc(hall.count, sizeof *hall.members);
    for (size_t i = 0; i < hall.count; i++)
        seat(&hall, &hall.members[i], i >= hall.count - unruly);
    puts("{}");
    while (monotonic_s() < end_s)
        run_round(&hall);

    network_destroy(hall.transfers);
    for (size_t i = 0; i < hall.count; i++) {
        viewer_destroy(hall.members[i].viewer);
        wire_close(&hall.members[i].wire);
    }
    free(hall.members);
    return EXIT_SUCCESS;
}
