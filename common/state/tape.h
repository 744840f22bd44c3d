/* The playhead of a replay. Recorded courses keep their own times, and every screen evaluates them
 * at the playhead, so a replay is exact at any speed. */
#ifndef COMMON_STATE_TAPE_H
#define COMMON_STATE_TAPE_H

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/scene/scene.h"

/* A time, a speed and whether it is paused, as in the first three channels. */
enum { CLOCK_CHANNELS = CHANNEL_THETA };

/* Plain data. All zeroes is no replay. */
typedef struct {
    bool on;
    double clock[CLOCK_CHANNELS]; /* its time counts from the recording's beginning */
    double at_s;                  /* the server's time when it read so */
    double duration_s;
    double run_s;  /* where in the recording the clock of the present courses began */
    uint32_t cuts; /* changes when the courses do not follow from those before */
} tape_t;

double tape_rate(const tape_t *tape);
double tape_position(const tape_t *tape, double server_s);

/* The time at which to evaluate courses: without a replay, the server's own. */
double tape_time(const tape_t *tape, double server_s);

/* The member "replay" of a `state`, which is left out where there is none. */
void tape_write(const tape_t *tape, buffer_t *out);
void tape_read(const json_t *message, tape_t *tape);

/* What a `clock` message makes of a clock, whether a scene's or a playhead. It skips fields that
 * are malformed, and returns false if "do" is unknown. */
bool clock_obey(const json_t *message, double clock[CLOCK_CHANNELS]);

#endif
