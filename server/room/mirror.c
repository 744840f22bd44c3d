#include "server/room/mirror.h"

#include <stdlib.h>

#include "common/base/json_writer.h"
#include "common/base/memory.h"
#include "common/state/overrides.h"
#include "server/room/feed.h"

#define DISPLAY_INTERVAL_S (1.0 / 60)
#define DISPLAY_LEAD_S 0.03
#define NETWORK_ALLOWANCE_S 0.05

static const struct {
    size_t most_viewers;
    double interval_s;
} audience_rates[] = {{2500, 0.055}, {5000, 0.075}, {SIZE_MAX, 0.095}};

struct mirror {
    const show_t *show;
    present_t present;
    pose_t pose;
    card_t invitation;
    size_t heads;

    feed_t feeds[LANE_COUNT];
    size_t audience_rate;
    buffer_t snapshot;
    subscriber_t snapshot_for; /* its revision is 0 once the snapshot is out of date */
};

static void set_audience_rate(mirror_t *mirror, size_t rate)
{
    feed_t *feed = &mirror->feeds[LANE_AUDIENCE];
    mirror->audience_rate = rate;
    feed->interval_s = audience_rates[rate].interval_s;
    feed->lead_s = feed->interval_s + NETWORK_ALLOWANCE_S;
    mirror->snapshot_for.revision = 0;
    feed_restart(feed);
}

mirror_t *mirror_create(void)
{
    mirror_t *mirror = memory_alloc(1, sizeof *mirror);
    mirror->feeds[LANE_DISPLAY].interval_s = DISPLAY_INTERVAL_S;
    mirror->feeds[LANE_DISPLAY].lead_s = DISPLAY_LEAD_S;
    mirror->feeds[LANE_AUDIENCE].rounds = true;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        mirror->feeds[lane].revision = 2; /* so that a new subscriber, at 0, has missed one */
    set_audience_rate(mirror, 0);
    return mirror;
}

void mirror_destroy(mirror_t *mirror)
{
    for (int lane = 0; lane < LANE_COUNT; lane++)
        feed_free(&mirror->feeds[lane]);
    pose_free(&mirror->pose);
    present_free(&mirror->present);
    buffer_free(&mirror->snapshot);
    free(mirror);
}

void mirror_apply(mirror_t *mirror, const change_t *change)
{
    change_apply(change, &mirror->present);
    if (change->show) {
        mirror->show = change->show;
        pose_free(&mirror->pose);
        pose_init(&mirror->pose, change->show->scene);
    }
    if (change->parents)
        parents_apply(change->parents, &mirror->pose);

    mirror->snapshot_for.revision = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        feed_add(&mirror->feeds[lane], change->state);
        if (change->spot)
            feed_add_spot(&mirror->feeds[lane], &mirror->present.spot);
        if (change_is_whole(change))
            feed_restart(&mirror->feeds[lane]);
    }
}

void mirror_set_invitation(mirror_t *mirror, const card_t *card)
{
    mirror->invitation = *card;
}

void mirror_set_heads(mirror_t *mirror, size_t count)
{
    if (mirror->present.lecture.inviting && count != mirror->heads) {
        mirror->snapshot_for.revision = 0;
        feed_restart(&mirror->feeds[LANE_DISPLAY]);
    }
    mirror->heads = count;
}

void mirror_set_audience(mirror_t *mirror, size_t count)
{
    /* The crowd must shrink well below a step to undo it, or one flaky phone could toggle it. */
    size_t rate = mirror->audience_rate;
    if (count > audience_rates[rate].most_viewers)
        set_audience_rate(mirror, rate + 1);
    else if (rate > 0 && count < audience_rates[rate - 1].most_viewers * 9 / 10)
        set_audience_rate(mirror, rate - 1);
}

double mirror_due(const mirror_t *mirror, lane_t lane)
{
    return feed_due(&mirror->feeds[lane]);
}

void mirror_publish(mirror_t *mirror, lane_t lane, double now_s)
{
    feed_publish(&mirror->feeds[lane], now_s);
}

static const buffer_t *snapshot(mirror_t *mirror, const subscriber_t *subscriber)
{
    buffer_t *out = &mirror->snapshot;
    const subscriber_t *last = &mirror->snapshot_for;
    if (last->revision && last->lane == subscriber->lane && last->ack == subscriber->ack)
        return out;

    bool for_wall = subscriber->lane == LANE_DISPLAY;
    present_begin_state(&mirror->present, mirror->feeds[subscriber->lane].lead_s, for_wall, out);
    if (for_wall && mirror->present.lecture.inviting) {
        card_write(&mirror->invitation, out);
        json_put_number(out, "heads", (double)mirror->heads);
    }
    if (subscriber->ack)
        json_put_number(out, "ack", subscriber->ack);
    json_end_object(out);
    mirror->snapshot_for = *subscriber;
    return out;
}

const buffer_t *mirror_next(mirror_t *mirror, subscriber_t *subscriber)
{
    const feed_t *feed = &mirror->feeds[subscriber->lane];
    uint64_t behind = feed->revision - subscriber->revision;
    subscriber->revision = feed->revision;
    if (behind <= 1 && !subscriber->ack)
        return behind ? &feed->message : NULL;

    const buffer_t *present = snapshot(mirror, subscriber);
    subscriber->ack = 0;
    return present;
}

const show_t *mirror_show(const mirror_t *mirror)
{
    return mirror->show;
}

const lecture_t *mirror_lecture(const mirror_t *mirror)
{
    return &mirror->present.lecture;
}

change_t mirror_whole(mirror_t *mirror, double now_s)
{
    present_t *present = &mirror->present;
    memset(present->state.changed, true, present->channel_count);
    memset(present->state.changed + present->channel_count, false,
           CHANNEL_MAX - present->channel_count);
    return change_of_news(present, NEWS_ALL, mirror->show, now_s);
}

const pose_t *mirror_evaluate(mirror_t *mirror, double now_s, double values[CHANNEL_MAX])
{
    now_s = tape_time(&mirror->present.lecture.tape, now_s);
    state_evaluate(&mirror->present.state, mirror->show->scene, now_s, values);
    overrides_t overrides = overrides_at(&mirror->present.lecture, mirror->show->scene, now_s);
    overrides_pose(&overrides, &mirror->pose, values);
    return &mirror->pose;
}
