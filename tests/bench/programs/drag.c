/* A presenter who moves the pointer 60 times a second, in loops that change both of its
 * coordinates. It prints {} once the button is down. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

#define INTERVAL_S (1.0 / 60)
#define LOOP_S 2.0
#define LOOP_RADIUS 0.1

static void point(viewer_t *viewer, pointer_phase_t phase, uint32_t chord, double elapsed_s)
{
    pointer_t pointer = {
        .phase = phase,
        .x = 0.5 + LOOP_RADIUS * maths_cosine(elapsed_s / LOOP_S),
        .y = 0.3 + LOOP_RADIUS * maths_sine(elapsed_s / LOOP_S),
        .chord = chord,
    };
    viewer_pointer(viewer, &pointer, monotonic_s());
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[3], "left") != 0 && strcmp(argv[3], "right") != 0))
        errx(EXIT_FAILURE, "usage: drag PRESENTER_LINK SECONDS left|right");
    link_t link = argument_link(argv[1]);
    double end_s = argument_deadline(argv[2]);
    uint32_t chord = strcmp(argv[3], "right") == 0 ? CHORD_RIGHT : 0;

    screens_t screens;
    screens_init(&screens);
    viewer_t *viewer = screens_add(&screens, &link, true);
    screens_await_pictures(&screens);
    if (!viewer_is_presenter(viewer))
        errx(EXIT_FAILURE, "the link has no presenter's key");
    point(viewer, POINTER_DOWN, chord, 0);
    puts("{}");
    fflush(stdout);

    double start_s = monotonic_s();
    for (int move = 1; monotonic_s() < end_s; move++) {
        screens_run(&screens, start_s + move * INTERVAL_S);
        point(viewer, POINTER_MOVE, chord, move * INTERVAL_S);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
