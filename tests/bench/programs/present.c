/* A presenter's core on a 1920x1080 screen, in full detail. It prints {"frame":SECONDS} for each of
 * a number of frames, labels and lettering included. With `pick` it then sweeps the laser over the
 * picture, and prints {"pick":SECONDS,"hit":BOOL} for each place. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/maths.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

#define INTERVAL_S 0.02
#define SWEEP_RADIUS 0.12 /* of the picture's width */

enum { WIDTH = 1920, HEIGHT = 1080, MAX_ROUNDS = 1000 };

static void time_frame(viewer_t *viewer)
{
    size_t marks;
    double start_s = monotonic_s();
    viewer_frame(viewer, start_s);
    viewer_marks(viewer, start_s, &marks);
    printf("{\"frame\":%.7f}\n", monotonic_s() - start_s);
}

/* On a spiral out from the middle. */
static void time_pick(viewer_t *viewer, double share)
{
    viewer->laser.aimed = true;
    viewer->laser.x = 0.5 + share * SWEEP_RADIUS * maths_cosine(3 * share);
    viewer->laser.y = 0.5 * HEIGHT / WIDTH + share * SWEEP_RADIUS * maths_sine(3 * share);
    double start_s = monotonic_s();
    pointing_tick(viewer, start_s);
    printf("{\"pick\":%.7f,\"hit\":%s}\n", monotonic_s() - start_s,
           viewer->laser.own.on ? "true" : "false");
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[3], "frame") != 0 && strcmp(argv[3], "pick") != 0))
        errx(EXIT_FAILURE, "usage: present PRESENTER_LINK ROUNDS frame|pick");
    link_t link = argument_link(argv[1]);
    int rounds = (int)argument_number(argv[2], MAX_ROUNDS);

    screens_t screens;
    screens_init(&screens);
    viewer_t *viewer = screens_add(&screens, &link, true);
    viewer_want_detail(viewer);
    viewer_set_screen(viewer, (screen_t){WIDTH, HEIGHT});
    screens_await_pictures(&screens);
    for (int round = 0; round < rounds; round++) {
        screens_run(&screens, monotonic_s() + INTERVAL_S);
        time_frame(viewer);
        if (strcmp(argv[3], "pick") == 0)
            time_pick(viewer, (double)round / rounds);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
