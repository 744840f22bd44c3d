/* A presenter who drags without a pause. It prints {} once the button is down. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/hand.h"
#include "tests/bench/lib/screens.h"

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
    hand_point(viewer, POINTER_DOWN, chord, 0);
    puts("{}");
    fflush(stdout);

    double start_s = monotonic_s();
    for (int move = 1; monotonic_s() < end_s; move++) {
        screens_run(&screens, start_s + move * HAND_INTERVAL_S);
        hand_point(viewer, POINTER_MOVE, chord, move * HAND_INTERVAL_S);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
