/* A presenter who drags for one loop of the hand in every four, and an audience viewer who watches.
 * Sixty times a second it prints {"at":SECONDS,"hand":[THETA,PHI],"camera":[THETA,PHI],
 * "nodes":[[X,Y,Z],...]}: the presenter's own camera, and what the viewer would draw. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/json_writer.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/hand.h"
#include "tests/bench/lib/screens.h"

enum { LOOPS_PER_DRAG = 4 };

static void move_hand(viewer_t *presenter, long frame)
{
    long moves = lround(HAND_LOOP_S / HAND_INTERVAL_S);
    long move = frame % (LOOPS_PER_DRAG * moves);
    pointer_phase_t phase = move == 0 ? POINTER_DOWN : move <= moves ? POINTER_MOVE : POINTER_UP;
    if (move <= moves + 1)
        hand_point(presenter, phase, 0, (double)(move < moves ? move : moves) * HAND_INTERVAL_S);
}

static void write_angles(const char *key, const frame_t *frame, buffer_t *out)
{
    json_begin_array(out, key);
    json_put_number(out, NULL, frame->panes[0].camera.theta);
    json_put_number(out, NULL, frame->panes[0].camera.phi);
    json_end_array(out);
}

static void print_sight(viewer_t *presenter, viewer_t *viewer, buffer_t *out)
{
    double now_s = monotonic_s();
    const frame_t *frame = viewer_frame(viewer, now_s);
    buffer_truncate(out, 0);
    json_begin_object(out, NULL);
    json_put_number(out, "at", now_s);
    write_angles("hand", viewer_frame(presenter, now_s), out);
    write_angles("camera", frame, out);
    json_begin_array(out, "nodes");
    for (uint32_t id = 0; id < frame->pose->scene->id_count; id++) {
        const float *place = frame->pose->world[id][3];
        json_put_vector(out, NULL, (double[3]){place[0], place[1], place[2]}, JSON_FLOAT_DIGITS);
    }
    json_end_array(out);
    json_end_object(out);
    puts(out->data);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: witness PRESENTER_LINK JOIN_LINK SECONDS");
    link_t present = argument_link(argv[1]);
    link_t join = argument_link(argv[2]);
    double end_s = argument_deadline(argv[3]);

    screens_t screens;
    screens_init(&screens);
    viewer_t *presenter = screens_add(&screens, &present, true);
    viewer_t *viewer = screens_add(&screens, &join, false);
    screens_await_pictures(&screens);

    buffer_t line = {0};
    double start_s = monotonic_s();
    for (long frame = 0; monotonic_s() < end_s; frame++) {
        screens_run(&screens, start_s + (double)frame * HAND_INTERVAL_S);
        move_hand(presenter, frame);
        print_sight(presenter, viewer, &line);
    }
    buffer_free(&line);
    screens_free(&screens);
    return EXIT_SUCCESS;
}
