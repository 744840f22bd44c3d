/* A display that loads a model. At its first frame it prints {"shownAt":SECONDS}, a monotonic time.
 * Once it has full detail it prints {"longestStep":SECONDS}: the most that one pass of its frame
 * loop took, with no drawing. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: load LINK SECONDS");
    link_t link = argument_link(argv[1]);
    double end_s = argument_deadline(argv[2]);

    screens_t screens;
    screens_init(&screens);
    viewer_t *viewer = screens_add(&screens, &link, true);
    double longest_s = 0;
    for (bool shown = false; !shown || viewer_detail_cost(viewer) > 0;) {
        double start_s = monotonic_s();
        if (start_s > end_s)
            errx(EXIT_FAILURE, "the model did not come");
        double due_s = client_step(&screens.clients[0]);
        const frame_t *frame = viewer_frame(viewer, monotonic_s());
        longest_s = maths_max(longest_s, monotonic_s() - start_s);
        if (frame && !shown)
            printf("{\"shownAt\":%.6f}\n", monotonic_s());
        shown = frame != NULL;
        if (!shown || viewer_detail_cost(viewer) > 0)
            screens_wait(&screens, maths_min(due_s, end_s));
    }
    printf("{\"longestStep\":%.6f}\n", longest_s);
    screens_free(&screens);
    return EXIT_SUCCESS;
}
