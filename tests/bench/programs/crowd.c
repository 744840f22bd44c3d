/* The load generator: many audience viewers on one thread. Each runs the client core's own
 * connection, so it says hello and probes the clock as a real one does. A `mute` crowd, for the
 * bare loop, only listens.
 *
 * It prints {} once every clock has settled. On each SIGUSR1 it prints a report of the time since
 * the last; see print_report(). It fails if any viewer loses its connection. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "client/core/connection.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/descriptors.h"
#include "tests/bench/lib/wire.h"

enum { EVENTS_PER_ROUND = 256 };

typedef struct {
    wire_t wire;
    host_t host;
    connection_t connection;
    double due_s;
    double updated_s; /* when its last update came; 0 if none has since the last report */
    bool ready;
} member_t;

typedef struct {
    double start_s, server_start_s;
    size_t updates, update_bytes, pongs;
    double worst_delay_s, worst_gap_s;
} tally_t;

typedef struct {
    member_t *members;
    size_t count, ready_count;
    bool mute;
    int epoll, signals;
    double due_s; /* no member is due before this */
    clockid_t server_cpu;
    tally_t tally;
} crowd_t;

static void host_send(void *wire, const char *text, size_t size)
{
    wire_send(wire, text, size);
}

static void host_give_up(void *wire)
{
    (void)wire;
    errx(EXIT_FAILURE, "the server fell silent for so long that a viewer would reconnect");
}

static void watch(const crowd_t *crowd, int fd, member_t *member)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = member};
    if (epoll_ctl(crowd->epoll, EPOLL_CTL_ADD, fd, &event) != 0)
        err(EXIT_FAILURE, "epoll_ctl");
}

static void join(const crowd_t *crowd, member_t *member, const link_t *link)
{
    member->host = (host_t){.context = &member->wire,
                            .connect = host_give_up,
                            .disconnect = host_give_up,
                            .send = host_send};
    member->due_s = INFINITY;
    connection_init(&member->connection, &member->host, NULL, false, arc4random());
    wire_open(&member->wire, link);
    watch(crowd, member->wire.fd, member);
}

static void tick(crowd_t *crowd, member_t *member, double now_s)
{
    member->due_s = connection_tick(&member->connection, now_s);
    crowd->due_s = maths_min(crowd->due_s, member->due_s);
}

static void tick_all(crowd_t *crowd)
{
    double now_s = monotonic_s();
    if (now_s < crowd->due_s)
        return;
    crowd->due_s = INFINITY;
    for (member_t *member = crowd->members; member < crowd->members + crowd->count; member++) {
        if (now_s >= member->due_s)
            tick(crowd, member, monotonic_s());
        crowd->due_s = maths_min(crowd->due_s, member->due_s);
    }
}

static void count_update(tally_t *tally, member_t *member, const json_t *move, double now_s)
{
    const server_clock_t *clock = &member->connection.clock;
    double applied_s = json_number(json_first(json_get(move, "d"))) / 1000;
    if (clock->known)
        tally->worst_delay_s =
            maths_max(tally->worst_delay_s, server_clock_now(clock, now_s) - applied_s);
    if (member->updated_s > 0)
        tally->worst_gap_s = maths_max(tally->worst_gap_s, now_s - member->updated_s);
    member->updated_s = now_s;
    tally->updates++;
}

static void receive(crowd_t *crowd, member_t *member)
{
    bool was_upgraded = member->wire.upgraded;
    wire_read(&member->wire);
    double now_s = monotonic_s();
    if (!member->wire.upgraded)
        return;
    if (!was_upgraded && !crowd->mute)
        connection_opened(&member->connection, now_s);

    size_t size;
    for (json_t *message; (message = wire_take(&member->wire, &size)); json_free(message)) {
        const json_t *type = json_get(message, "type");
        connection_receive(&member->connection, message, now_s);
        crowd->tally.pongs += json_is_text(type, "pong");
        if (json_is_text(type, "move")) {
            count_update(&crowd->tally, member, message, now_s);
            crowd->tally.update_bytes += size;
        }
    }
    if (!crowd->mute)
        tick(crowd, member, now_s);

    if (!member->ready && (crowd->mute || !server_clock_is_settling(&member->connection.clock))) {
        member->ready = true;
        if (++crowd->ready_count == crowd->count)
            puts("{}");
    }
}

static double server_cpu_s(const crowd_t *crowd)
{
    struct timespec used;
    if (clock_gettime(crowd->server_cpu, &used) != 0)
        err(EXIT_FAILURE, "cannot read the server's CPU time");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void begin_tally(crowd_t *crowd)
{
    crowd->tally = (tally_t){.start_s = monotonic_s(), .server_start_s = server_cpu_s(crowd)};
    for (size_t i = 0; i < crowd->count; i++)
        crowd->members[i].updated_s = 0;
}

/* Times are seconds, and counts are for the whole crowd. An update is a `move` message. Its delay
 * runs from the server applying its newest input to its arrival; a server too busy to read that
 * input shows instead in the gap between one viewer's updates. */
static void print_report(const crowd_t *crowd)
{
    const tally_t *tally = &crowd->tally;
    printf("{\"seconds\":%.6f,\"serverCpu\":%.6f,\"updates\":%zu,\"updateBytes\":%zu,"
           "\"pongs\":%zu,\"worstDelay\":%.6f,\"worstGap\":%.6f}\n",
           monotonic_s() - tally->start_s, server_cpu_s(crowd) - tally->server_start_s,
           tally->updates, tally->update_bytes, tally->pongs, tally->worst_delay_s,
           tally->worst_gap_s);
}

static void run_round(crowd_t *crowd, double end_s)
{
    struct epoll_event events[EVENTS_PER_ROUND];
    double wait_s = maths_max(maths_min(crowd->due_s, end_s) - monotonic_s(), 0);
    int count = epoll_wait(crowd->epoll, events, EVENTS_PER_ROUND, (int)ceil(wait_s * 1000));
    for (int i = 0; i < count; i++) {
        struct signalfd_siginfo request;
        if (events[i].data.ptr) {
            receive(crowd, events[i].data.ptr);
        } else if (read(crowd->signals, &request, sizeof request) > 0) {
            print_report(crowd);
            begin_tally(crowd);
        }
    }
    tick_all(crowd);
}

static int open_report_requests(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, 0);
}

int main(int argc, char **argv)
{
    if (argc != 6 || (strcmp(argv[5], "probing") != 0 && strcmp(argv[5], "mute") != 0))
        errx(EXIT_FAILURE, "usage: crowd LINK VIEWERS SERVER_PID SECONDS probing|mute");
    link_t link = argument_link(argv[1]);
    double end_s = argument_deadline(argv[4]);
    crowd_t crowd = {
        .count = (size_t)argument_number(argv[2], CROWD_MAX),
        .mute = strcmp(argv[5], "mute") == 0,
        .epoll = epoll_create1(0),
        .signals = open_report_requests(),
        .due_s = INFINITY,
    };
    if (clock_getcpuclockid((pid_t)argument_number(argv[3], INT32_MAX), &crowd.server_cpu) != 0)
        errx(EXIT_FAILURE, "there is no process %s", argv[3]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    descriptors_raise_limit();
    watch(&crowd, crowd.signals, NULL);

    crowd.members = memory_alloc(crowd.count, sizeof *crowd.members);
    for (size_t i = 0; i < crowd.count; i++)
        join(&crowd, &crowd.members[i], &link);
    begin_tally(&crowd);
    while (monotonic_s() < end_s)
        run_round(&crowd, end_s);

    for (size_t i = 0; i < crowd.count; i++)
        wire_close(&crowd.members[i].wire);
    free(crowd.members);
    return EXIT_SUCCESS;
}
