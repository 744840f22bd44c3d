/* Viewers join one by one through LINK, and each is watched for SECONDS from its first picture.
 * It prints {"uncertainty":SECONDS} of the true clock, found through DIRECT_LINK, and then
 * {"age":SECONDS,"error":SECONDS} for each viewer, 20 times a second. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"
#include "tests/bench/lib/wire.h"

#define JOIN_INTERVAL_S 0.15
#define SAMPLE_INTERVAL_S 0.05
#define LONGEST_STAY_S 300
#define JOIN_PATIENCE_S 30

enum { VIEWERS = 40, DIRECT_PROBES = 900 }; /* within the burst that a viewer is allowed */

static double await_pong(wire_t *wire)
{
    for (;;) {
        json_t *message = wire_take(wire, &(size_t){0});
        if (!message)
            wire_read(wire);
        bool pong = json_is_text(json_get(message, "type"), "pong");
        double server_s = json_number(json_get(message, "now"));
        json_free(message);
        if (pong)
            return server_s;
    }
}

/* The server counts on the same monotonic clock, so its offset is a constant that every probe
 * bounds from both sides. */
static double find_true_offset(const link_t *link)
{
    static const char hello[] = "{\"type\":\"hello\",\"protocol\":1}";
    static const char ping[] = "{\"type\":\"ping\"}";
    wire_t wire;
    wire_open(&wire, link);
    while (!wire.upgraded)
        wire_read(&wire);
    wire_send(&wire, hello, sizeof hello - 1);

    double low = -INFINITY;
    double high = INFINITY;
    for (int i = 0; i < DIRECT_PROBES; i++) {
        double sent_s = monotonic_s();
        wire_send(&wire, ping, sizeof ping - 1);
        double server_s = await_pong(&wire);
        low = maths_max(low, server_s - monotonic_s());
        high = maths_min(high, server_s - sent_s);
    }
    wire_close(&wire);
    printf("{\"uncertainty\":%.7f}\n", (high - low) / 2);
    return (low + high) / 2;
}

/* `shown_s` is 0 until the viewer has had a picture. Returns false once its stay is over. */
static bool sample(const viewer_t *viewer, double *shown_s, double stay_s, double offset)
{
    double now_s = monotonic_s();
    if (viewer_status(viewer) == VIEWER_CONNECTING)
        return true;
    if (*shown_s == 0)
        *shown_s = now_s;
    if (now_s > *shown_s + stay_s)
        return false;
    printf("{\"age\":%.3f,\"error\":%.7f}\n", now_s - *shown_s,
           viewer_server_time(viewer, now_s) - (now_s + offset));
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: clock DIRECT_LINK LINK SECONDS");
    link_t direct = argument_link(argv[1]);
    link_t link = argument_link(argv[2]);
    double stay_s = argument_number(argv[3], LONGEST_STAY_S);
    double offset = find_true_offset(&direct);

    screens_t screens;
    screens_init(&screens);
    double shown_s[VIEWERS] = {0};
    double start_s = monotonic_s();
    for (bool watching = true; watching;) {
        double elapsed_s = monotonic_s() - start_s;
        if (elapsed_s > VIEWERS * JOIN_INTERVAL_S + JOIN_PATIENCE_S + stay_s)
            errx(EXIT_FAILURE, "a viewer had no picture");
        if (screens.count < VIEWERS && elapsed_s >= (double)screens.count * JOIN_INTERVAL_S)
            screens_add(&screens, &link, false);
        screens_run(&screens, monotonic_s() + SAMPLE_INTERVAL_S);

        watching = screens.count < VIEWERS;
        for (size_t i = 0; i < screens.count; i++)
            watching |= sample(screens.clients[i].viewer, &shown_s[i], stay_s, offset);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
