#include "common/state/tape.h"

#include "common/base/json_writer.h"
#include "common/base/maths.h"

#define SINGLE_STEP_S 0.05
#define SLOWEST (1.0 / 16)
#define FASTEST 16.0

double tape_rate(const tape_t *tape)
{
    return !tape->on ? 1 : tape->clock[CHANNEL_PAUSED] != 0 ? 0 : tape->clock[CHANNEL_SPEED];
}

double tape_position(const tape_t *tape, double server_s)
{
    double played_s = tape_rate(tape) * maths_max(server_s - tape->at_s, 0);
    return maths_clamp(tape->clock[CHANNEL_TIME] + played_s, 0, tape->duration_s);
}

double tape_time(const tape_t *tape, double server_s)
{
    return tape->on ? tape_position(tape, server_s) - tape->run_s : server_s;
}

void tape_write(const tape_t *tape, buffer_t *out)
{
    if (!tape->on)
        return;
    json_begin_object(out, "replay");
    json_put_number(out, "position", tape->clock[CHANNEL_TIME]);
    json_put_number(out, "speed", tape->clock[CHANNEL_SPEED]);
    json_put_bool(out, "paused", tape->clock[CHANNEL_PAUSED] != 0);
    json_put_number(out, "at", tape->at_s);
    json_put_number(out, "duration", tape->duration_s);
    json_put_number(out, "run", tape->run_s);
    json_put_number(out, "cuts", tape->cuts);
    json_end_object(out);
}

void tape_read(const json_t *message, tape_t *tape)
{
    const json_t *replay = json_get(message, "replay");
    *tape = (tape_t){
        .on = replay != NULL,
        .clock = {json_bounded(replay, "position", 0), json_bounded(replay, "speed", 0),
                  json_flag(replay, "paused")},
        .at_s = json_bounded(replay, "at", 0),
        .duration_s = json_bounded(replay, "duration", 0),
        .run_s = json_bounded(replay, "run", 0),
        .cuts = (uint32_t)maths_clamp(json_bounded(replay, "cuts", 0), 0, UINT32_MAX),
    };
}

bool clock_obey(const json_t *message, double clock[CLOCK_CHANNELS])
{
    const json_t *deed = json_get(message, "do");
    const json_t *paused = json_get(message, "paused");
    double speed = clock[CHANNEL_SPEED] = json_bounded(message, "speed", clock[CHANNEL_SPEED]);
    clock[CHANNEL_TIME] = json_bounded(message, "time", clock[CHANNEL_TIME]);
    if (paused)
        clock[CHANNEL_PAUSED] = json_type(paused) == JSON_TRUE;

    bool back = json_is_text(deed, "back");
    bool slower = json_is_text(deed, "slower");
    if (back || json_is_text(deed, "forward")) {
        clock[CHANNEL_TIME] += back ? -SINGLE_STEP_S : SINGLE_STEP_S;
        clock[CHANNEL_PAUSED] = 1;
    } else if (slower || json_is_text(deed, "faster")) {
        clock[CHANNEL_SPEED] =
            copysign(maths_clamp(fabs(speed) * (slower ? 0.5 : 2), SLOWEST, FASTEST), speed);
    } else if (json_is_text(deed, "reverse")) {
        clock[CHANNEL_SPEED] = 0 - speed;
    } else if (json_is_text(deed, "toggle")) {
        clock[CHANNEL_PAUSED] = 1 - clock[CHANNEL_PAUSED];
    } else if (json_is_text(deed, "restart")) {
        clock[CHANNEL_TIME] = 0;
    } else {
        return !deed;
    }
    return true;
}
