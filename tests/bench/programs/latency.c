/* A presenter turns the view at a steady pace, 60 moves a second, while a display watches. For
 * each move it prints {"delay":SECONDS,"sameFrame":BOOL}: how long until the display's camera had
 * turned that far, and whether the presenter's had, before anything was sent. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/screens.h"

#define INTERVAL_S (1.0 / 60)
#define LOOK_INTERVAL_S 0.00025
#define SETTLE_S 1.0
#define STEP_DEGREES 0.5
#define TOLERANCE_DEGREES (STEP_DEGREES / 100)

enum { MOVES = 600 }; /* less than a whole turn */

typedef struct {
    double at_s;
    bool same_frame;
} move_t;

static double theta(viewer_t *viewer, double now_s)
{
    return viewer_frame(viewer, now_s)->panes[0].camera.theta;
}

/* Whether the camera shows the move with that index, or a later one. */
static bool has_reached(viewer_t *viewer, double start_theta, int index, double now_s)
{
    double turned = maths_mod(theta(viewer, now_s) - start_theta + TOLERANCE_DEGREES, 360);
    return turned >= (index + 1) * STEP_DEGREES;
}

static move_t make_move(viewer_t *presenter, double start_theta, int index)
{
    double now_s = monotonic_s();
    pointer_t pointer = {.phase = POINTER_MOVE, .x = (index + 1) * STEP_DEGREES / 360};
    viewer_pointer(presenter, &pointer, now_s);
    return (move_t){now_s, has_reached(presenter, start_theta, index, now_s)};
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(EXIT_FAILURE, "usage: latency PRESENTER_LINK JOIN_LINK");
    link_t present = argument_link(argv[1]);
    link_t join = argument_link(argv[2]);

    screens_t screens;
    screens_init(&screens);
    viewer_t *presenter = screens_add(&screens, &present, true);
    viewer_t *display = screens_add(&screens, &join, true);
    screens_await_pictures(&screens);
    viewer_pointer(presenter, &(pointer_t){.phase = POINTER_DOWN}, monotonic_s());
    screens_run(&screens, monotonic_s() + SETTLE_S);

    move_t moves[MOVES];
    double start_s = monotonic_s();
    double start_theta = theta(display, start_s);
    for (int made = 0, seen = 0; seen < MOVES;) {
        if (made < MOVES && monotonic_s() >= start_s + made * INTERVAL_S) {
            moves[made] = make_move(presenter, start_theta, made);
            made++;
        }
        screens_step(&screens, monotonic_s() + LOOK_INTERVAL_S);

        double now_s = monotonic_s();
        for (; seen < made && has_reached(display, start_theta, seen, now_s); seen++)
            printf("{\"delay\":%.6f,\"sameFrame\":%s}\n", now_s - moves[seen].at_s,
                   moves[seen].same_frame ? "true" : "false");
        if (now_s > start_s + 2 * MOVES * INTERVAL_S)
            errx(EXIT_FAILURE, "the display showed only %d of %d moves", seen, MOVES);
    }
    screens_free(&screens);
    return EXIT_SUCCESS;
}
