/* Records MINUTES of the table lesson to FILE, on a made-up clock. For five seconds in every twenty
 * the presenter drags at 60 Hz with the "left" button, which turns, or the "right", which pans.
 * Once a minute the cue changes. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "server/room/recorder.h"
#include "server/room/room.h"
#include "tests/bench/lib/arguments.h"

enum { HZ = 60, DRAG_FRAMES = 5 * HZ, ROUND_FRAMES = 20 * HZ, CUE_FRAMES = 60 * HZ };
enum { CUES = 5, WIDTH = 1920 };

static void command(room_t *room, const char *text, double now_s)
{
    failure_t why;
    if (!room_command(room, text, strlen(text), now_s, &why))
        errx(EXIT_FAILURE, "%s", why.message);
}

/* A hand that wanders and trembles, by fractions of a pixel as a touch screen reports them. */
static double stroke(uint64_t frame, double period, uint64_t axis)
{
    return (6 * maths_sine((double)frame / period) + 3 * (maths_random(2 * frame + axis) - 0.5)) /
           WIDTH;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: lecture FILE MINUTES left|right");
    uint64_t frames = (uint64_t)(argument_number(argv[2], 600) * 60 * HZ);
    int button = strcmp(argv[3], "right") == 0 ? 2 : 0;
    failure_t why;
    show_t *show = show_load((show_source_t){"table"}, NULL, &why);
    recorder_t *recorder = show ? recorder_open(argv[1], &why) : NULL;
    if (!recorder)
        errx(EXIT_FAILURE, "%s", why.message);
    show_publish(show);
    room_t *room = room_create(show, &(pass_t){0}, 1, 0);
    room_tap(room, recorder_sink(recorder), 0);

    double now_s = 0;
    for (uint64_t frame = 0; frame <= frames; frame++) {
        char text[160];
        now_s = ((double)frame + 0.2 * maths_random(~frame)) / HZ;
        if (frame % CUE_FRAMES == ROUND_FRAMES / 2) {
            snprintf(text, sizeof text, "{\"type\":\"cue\",\"to\":%d}",
                     (int)(frame / CUE_FRAMES % CUES));
            command(room, text, now_s);
        }
        if (frame % ROUND_FRAMES < DRAG_FRAMES) {
            snprintf(text, sizeof text, "{\"type\":\"drag\",\"dx\":%.7g,\"dy\":%.7g,\"button\":%d}",
                     stroke(frame, 150, 0), stroke(frame, 100, 1), button);
            command(room, text, now_s);
        }
        room_tick(room, now_s);
    }
    room_destroy(room);
    recorder_close(recorder, now_s);
    puts("{}");
    return EXIT_SUCCESS;
}
