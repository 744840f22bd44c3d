#include "server/room/feed.h"

#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/state/protocol.h"

/* The share of an interval by which a publication may come early, so that input at the feed's own
 * rate does not wait for a whole interval whenever it jitters. */
#define EARLINESS 0.5

void feed_free(feed_t *feed)
{
    buffer_free(&feed->message);
}

void feed_add(feed_t *feed, const state_t *state)
{
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (!state->changed[i])
            continue;
        course_t *course = &feed->pending.courses[i];
        course_t next = state->courses[i];
        feed->only_moves = (feed->only_moves || !feed->waiting) && protocol_is_move(course, &next);
        if (feed->pending.changed[i] && next.glide_s > 0)
            next.glide_s = next.at_s - (course->at_s - course->glide_s);
        *course = next;
        feed->waiting = feed->pending.changed[i] = true;
    }
}

void feed_add_spot(feed_t *feed, const spot_t *spot)
{
    feed->spot = spot;
    feed->waiting = true;
    feed->only_moves = false;
}

void feed_restart(feed_t *feed)
{
    feed->waiting = feed->restart = true;
}

double feed_due(const feed_t *feed)
{
    if (feed->waiting)
        return feed->next_s;
    bool unsettled = memchr(feed->inexact, true, sizeof feed->inexact);
    return unsettled ? feed->next_s + 2 * feed->interval_s : INFINITY;
}

/* Enough digits to place a value within a hundredth of the step that it just took. */
static int digits_for(double value, double step)
{
    int digits = 3;
    double error = fabs(value);
    for (; digits < JSON_FLOAT_DIGITS && error > fabs(step); digits++)
        error /= 10;
    return digits;
}

static void encode(feed_t *feed)
{
    state_t *pending = &feed->pending;
    bool as_move = feed->waiting && feed->only_moves;
    int digits[CHANNEL_MAX];
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        pending->changed[i] |= feed->inexact[i] && !as_move;
        if (!pending->changed[i])
            continue;
        double value = pending->courses[i].value;
        digits[i] =
            feed->rounds ? digits_for(value, value - feed->published[i]) : JSON_DOUBLE_DIGITS;
        feed->inexact[i] = as_move && feed->rounds;
        feed->published[i] = value;
    }

    if (as_move) {
        protocol_write_move(pending, digits, &feed->message);
    } else {
        json_begin_message(&feed->message, "change");
        protocol_write_courses(pending, &feed->message);
        if (feed->spot)
            spot_write(feed->spot, &feed->message);
        json_end_object(&feed->message);
    }
}

void feed_publish(feed_t *feed, double now_s)
{
    encode(feed);
    feed->revision += feed->restart ? 2 : 1;
    memset(feed->pending.changed, 0, sizeof feed->pending.changed);
    feed->waiting = feed->restart = false;
    feed->spot = NULL;
    feed->next_s = maths_max(feed->next_s, now_s - EARLINESS * feed->interval_s) + feed->interval_s;
}
