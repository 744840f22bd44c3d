/* The load generator: many audience viewers on one thread, in one of these manners.
 *
 *   probing  Each runs the client core's own connection, so it says hello and probes the clock as
 *            a real one does.
 *   mute     They only listen, for the bare loop.
 *   peer     They probe as often as ours, in the bytes that both peers' servers understand. Each
 *            reads the path of its socket from a line of standard input.
 *
 * It prints {} once all are ready, with their clocks settled. On each SIGUSR1 it prints a report of
 * the time since the last; see print_report(). It fails if any viewer loses its connection. */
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

enum { EVENTS_PER_ROUND = 256, MOST_JOINING = 100 };

/* The first byte of a message: Colyseus's numbers. */
enum { PEER_JOINED = 10, PEER_PATCH = 15, PEER_PING = 18 };

typedef enum { MANNER_PROBING, MANNER_MUTE, MANNER_PEER, MANNER_COUNT } manner_t;

static const char *const manner_names[MANNER_COUNT] = {"probing", "mute", "peer"};

typedef struct {
    wire_t wire;
    host_t host;
    connection_t connection;
    double due_s;
    double updated_s; /* when its last update came; 0 if none has since the last report */
    size_t updates;   /* since the last report */
    bool ready;
} member_t;

typedef struct {
    double start_s, server_start_s;
    size_t updates, update_bytes, messages, bytes;
    double worst_delay_s, worst_gap_s;
} tally_t;

typedef struct {
    member_t *members;
    size_t count, joined_count, ready_count;
    manner_t manner;
    link_t link;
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

static void join(crowd_t *crowd, member_t *member)
{
    if (crowd->manner == MANNER_PEER && scanf("%1023s", crowd->link.path) != 1)
        errx(EXIT_FAILURE, "expected a path for each viewer");
    member->host = (host_t){.context = &member->wire,
                            .connect = host_give_up,
                            .disconnect = host_give_up,
                            .send = host_send};
    member->due_s = INFINITY;
    connection_init(&member->connection, &member->host, NULL, false, arc4random());
    wire_open(&member->wire, &crowd->link);
    watch(crowd, member->wire.fd, member);
}

static void tick(crowd_t *crowd, member_t *member, double now_s)
{
    if (crowd->manner == MANNER_PROBING) {
        member->due_s = connection_tick(&member->connection, now_s);
    } else {
        wire_send_byte(&member->wire, PEER_PING);
        member->due_s = now_s + CONNECTION_PROBE_INTERVAL_S * (0.5 + maths_random(arc4random()));
    }
    crowd->due_s = maths_min(crowd->due_s, member->due_s);
}

static void tick_all(crowd_t *crowd)
{
    double now_s = monotonic_s();
    if (now_s < crowd->due_s)
        return;
    crowd->due_s = INFINITY;
    for (member_t *member = crowd->members; member < crowd->members + crowd->joined_count;
         member++) {
        if (now_s >= member->due_s)
            tick(crowd, member, monotonic_s());
        crowd->due_s = maths_min(crowd->due_s, member->due_s);
    }
}

static void count_message(tally_t *tally, member_t *member, bool is_update, size_t size,
                          double now_s)
{
    tally->messages++;
    tally->bytes += size;
    if (!is_update)
        return;
    if (member->updated_s > 0)
        tally->worst_gap_s = maths_max(tally->worst_gap_s, now_s - member->updated_s);
    member->updated_s = now_s;
    member->updates++;
    tally->updates++;
    tally->update_bytes += size;
}

/* These two return whether the member is ready. */
static bool take_messages(crowd_t *crowd, member_t *member, double now_s)
{
    tally_t *tally = &crowd->tally;
    const server_clock_t *clock = &member->connection.clock;
    size_t size;
    for (json_t *message; (message = wire_take(&member->wire, &size)); json_free(message)) {
        bool is_move = json_is_text(json_get(message, "type"), "move");
        connection_receive(&member->connection, message, now_s);
        count_message(tally, member, is_move, size, now_s);
        if (is_move && clock->known) {
            double applied_s = json_number(json_first(json_get(message, "d"))) / 1000;
            tally->worst_delay_s =
                maths_max(tally->worst_delay_s, server_clock_now(clock, now_s) - applied_s);
        }
    }
    if (crowd->manner == MANNER_MUTE)
        return true;
    tick(crowd, member, now_s);
    return !server_clock_is_settling(clock);
}

static bool take_peer_messages(crowd_t *crowd, member_t *member, double now_s)
{
    size_t size;
    size_t frame_size;
    for (const char *bytes; (bytes = wire_take_bytes(&member->wire, &size, &frame_size));) {
        count_message(&crowd->tally, member, bytes[0] == PEER_PATCH, frame_size, now_s);
        if (bytes[0] == PEER_JOINED) {
            wire_send_byte(&member->wire, PEER_JOINED);
            tick(crowd, member, now_s);
        }
    }
    return member->updates > 0;
}

static void receive(crowd_t *crowd, member_t *member)
{
    bool was_upgraded = member->wire.upgraded;
    wire_read(&member->wire);
    double now_s = monotonic_s();
    if (!member->wire.upgraded)
        return;
    if (!was_upgraded && crowd->manner == MANNER_PROBING)
        connection_opened(&member->connection, now_s);

    bool ready = crowd->manner == MANNER_PEER ? take_peer_messages(crowd, member, now_s)
                                              : take_messages(crowd, member, now_s);
    if (ready && !member->ready) {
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
    for (size_t i = 0; i < crowd->count; i++) {
        crowd->members[i].updated_s = 0;
        crowd->members[i].updates = 0;
    }
}

/* Times are seconds, and counts but the fewest are for the whole crowd. An update is a `move`
 * message, or a peer's patch. A move's delay runs from the server applying its newest input to its
 * arrival; a server too busy to read that input shows instead in the gap between one viewer's
 * updates. */
static void print_report(const crowd_t *crowd)
{
    const tally_t *tally = &crowd->tally;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < crowd->count; i++)
        fewest = crowd->members[i].updates < fewest ? crowd->members[i].updates : fewest;
    printf("{\"seconds\":%.6f,\"serverCpu\":%.6f,\"updates\":%zu,\"updateBytes\":%zu,"
           "\"fewestUpdates\":%zu,\"messages\":%zu,\"bytes\":%zu,"
           "\"worstDelay\":%.6f,\"worstGap\":%.6f}\n",
           monotonic_s() - tally->start_s, server_cpu_s(crowd) - tally->server_start_s,
           tally->updates, tally->update_bytes, fewest, tally->messages, tally->bytes,
           tally->worst_delay_s, tally->worst_gap_s);
}

static void run_round(crowd_t *crowd, double end_s)
{
    while (crowd->joined_count < crowd->count &&
           crowd->joined_count < crowd->ready_count + MOST_JOINING)
        join(crowd, &crowd->members[crowd->joined_count++]);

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
    manner_t manner = 0;
    while (argc == 6 && manner < MANNER_COUNT && strcmp(argv[5], manner_names[manner]) != 0)
        manner++;
    if (argc != 6 || manner == MANNER_COUNT)
        errx(EXIT_FAILURE, "usage: crowd LINK VIEWERS SERVER_PID SECONDS probing|mute|peer");
    double end_s = argument_deadline(argv[4]);
    crowd_t crowd = {
        .count = (size_t)argument_number(argv[2], CROWD_MAX),
        .manner = manner,
        .link = argument_link(argv[1]),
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
    begin_tally(&crowd);
    while (monotonic_s() < end_s)
        run_round(&crowd, end_s);

    for (size_t i = 0; i < crowd.joined_count; i++)
        wire_close(&crowd.members[i].wire);
    free(crowd.members);
    return EXIT_SUCCESS;
}
