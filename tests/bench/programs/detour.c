/* Two displays watch the same changes, one at the server and one through a relay. For each change
 * it prints {"direct":SECONDS,"relayed":SECONDS}: how long after it was sent each had it. */
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/host/monotonic.h"
#include "common/state/protocol.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/wire.h"

enum { CHANGES = 600, QUIET_MS = 20, PATIENCE_MS = 10000 };

static void greet(wire_t *wire, const link_t *link, const char *more)
{
    char hello[126];
    wire_open(wire, link);
    while (!wire->upgraded)
        wire_read(wire);
    snprintf(hello, sizeof hello, "{\"type\":\"hello\",\"protocol\":1,\"display\":true%s}", more);
    wire_send(wire, hello, strlen(hello));
}

/* Reads once, and returns whether that brought the value. */
static bool hears(wire_t *wire, double theta)
{
    state_t state = {0};
    wire_read(wire);
    for (json_t *message; (message = wire_take(wire, &(size_t){0})); json_free(message))
        protocol_read_courses(message, &state);
    return state.courses[CHANNEL_THETA].value == theta;
}

static void time_change(wire_t wires[3], int theta)
{
    char text[126];
    snprintf(text, sizeof text, "{\"type\":\"set\",\"name\":\"camera.theta\",\"value\":%d}", theta);
    double sent_s = monotonic_s();
    wire_send(&wires[2], text, strlen(text));
    double delays_s[3] = {0};
    while (delays_s[0] == 0 || delays_s[1] == 0) {
        struct pollfd fds[] = {{wires[0].fd, POLLIN}, {wires[1].fd, POLLIN}, {wires[2].fd, POLLIN}};
        if (poll(fds, 3, PATIENCE_MS) <= 0)
            errx(EXIT_FAILURE, "a change did not arrive");
        for (int i = 0; i < 3; i++) {
            if (fds[i].revents && hears(&wires[i], theta))
                delays_s[i] = monotonic_s() - sent_s;
        }
    }
    printf("{\"direct\":%.6f,\"relayed\":%.6f}\n", delays_s[0], delays_s[1]);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: detour PRESENTER_LINK RELAYED_LINK");
    link_t direct = argument_link(argv[1]);
    link_t relayed = argument_link(argv[2]);
    const char *key = strstr(argv[1], "#key=");
    char login[64];
    snprintf(login, sizeof login, ",\"key\":\"%.32s\"", key ? key + strlen("#key=") : "");

    wire_t wires[3];
    greet(&wires[0], &direct, "");
    greet(&wires[1], &relayed, "");
    greet(&wires[2], &direct, login);
    for (int i = 0; i < CHANGES; i++) {
        poll(NULL, 0, QUIET_MS); /* so that no feed is waiting out its interval */
        time_change(wires, 1 + i % 300);
    }
    for (int i = 0; i < 3; i++)
        wire_close(&wires[i]);
    return EXIT_SUCCESS;
}
