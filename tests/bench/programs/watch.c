/* An audience viewer. For each new scene it prints {"shownAt":SECONDS}: the monotonic time at
 * which its first frame had been evaluated. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: watch LINK SECONDS");
    link_t link = argument_link(argv[1]);
    double end_s = argument_deadline(argv[2]);

    screens_t screens;
    screens_init(&screens);
    viewer_t *viewer = screens_add(&screens, &link, false);
    uint32_t shown = 0;
    while (monotonic_s() < end_s) {
        screens_step(&screens, end_s);
        const frame_t *frame = viewer_frame(viewer, monotonic_s());
        if (frame && frame->scene_serial != shown) {
            shown = frame->scene_serial;
            printf("{\"shownAt\":%.6f}\n", monotonic_s());
            fflush(stdout);
        }
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
