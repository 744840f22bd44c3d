/* Pairs of tiles, one of each through NEAR_LINK and one through FAR_LINK, watched for SECONDS from
 * two seconds after their first pictures. For each pair, 60 times a second, it prints how far apart
 * their clocks are, and their cameras for the same server time: {"clock":SECONDS,"theta":DEGREES}.
 */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

#define SETTLING_S 2.0
#define JOIN_INTERVAL_S 0.25

enum { PAIRS = 8 };

static double theta_at(viewer_t *viewer, double server_s, double now_s)
{
    now_s += server_s - viewer_server_time(viewer, now_s);
    return viewer_frame(viewer, now_s)->panes[0].camera.theta;
}

static void sample(viewer_t *near, viewer_t *far)
{
    double now_s = monotonic_s();
    double server_s = viewer_server_time(near, now_s);
    printf("{\"clock\":%.7f,\"theta\":%.9f}\n", viewer_server_time(far, now_s) - server_s,
           remainder(theta_at(far, server_s, now_s) - theta_at(near, server_s, now_s), 360));
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: tiles NEAR_LINK FAR_LINK SECONDS");
    const link_t links[2] = {argument_link(argv[1]), argument_link(argv[2])};
    screens_t screens;
    screens_init(&screens);
    for (int i = 0; i < 2 * PAIRS; i++) {
        viewer_options_t options = {.display = true, .wall = {2, PAIRS, i % 2, i / 2}};
        screens_add_viewer(&screens, &links[i % 2], options);
        screens_run(&screens, monotonic_s() + JOIN_INTERVAL_S);
    }
    screens_await_pictures(&screens);
    screens_run(&screens, monotonic_s() + SETTLING_S);

    for (double end_s = argument_deadline(argv[3]); monotonic_s() < end_s;) {
        screens_run(&screens, monotonic_s() + 1.0 / 60);
        for (size_t i = 0; i < screens.count; i += 2)
            sample(screens.clients[i].viewer, screens.clients[i + 1].viewer);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
