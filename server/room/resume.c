/* Carries the state over to another version of its scene, or across a restart. Everything goes by
 * name, and where the scene file has changed a value meanwhile, the file wins. */
#include "common/base/json_writer.h"
#include "server/room/authority_state.h"

/* A channel's value, with what the file then said of it. */
typedef struct {
    const char *name;
    double value, initial, min, max;
    bool wraps, written;
} kept_t;

typedef struct {
    kept_t channels[CHANNEL_MAX];
    uint32_t count;
} keeping_t;

/* To the digits that a saved number has. */
static bool is_same(double a, double b)
{
    return fabs(a - b) <= 1e-13 * fabs(a);
}

static bool is_unedited(const kept_t *was, const show_t *show, uint32_t index)
{
    const channel_t *is = &show->scene->channels[index];
    if (was->written != show->compiled.written[index])
        return false;
    if (index < CHANNEL_FIRST_PARAM)
        return !was->written || is_same(was->initial, is->initial);
    return is_same(was->initial, is->initial) && is_same(was->min, is->min) &&
           is_same(was->max, is->max) && was->wraps == (is->wraps != 0);
}

static void keep(const show_t *show, const double values[CHANNEL_MAX], keeping_t *keeping)
{
    keeping->count = show->scene->channel_count;
    for (uint32_t i = 0; i < keeping->count; i++) {
        const channel_t *channel = &show->scene->channels[i];
        keeping->channels[i] = (kept_t){scene_text(show->scene, channel->name),
                                        values[i],
                                        channel->initial,
                                        channel->min,
                                        channel->max,
                                        channel->wraps != 0,
                                        show->compiled.written[i]};
    }
}

static void take_up(const keeping_t *keeping, const show_t *show, double values[CHANNEL_MAX])
{
    for (uint32_t i = 0; i < show->scene->channel_count; i++)
        values[i] = show->scene->channels[i].initial;
    for (const kept_t *was = keeping->channels; was < keeping->channels + keeping->count; was++) {
        uint32_t i = scene_find_channel(show->scene, was->name);
        if (i == SCENE_NONE || !is_unedited(was, show, i))
            continue;
        /* An automatic framing follows the scene as it grows, and a zoom is relative to it. */
        if (i == CHANNEL_DISTANCE && was->initial > 0 && !is_same(was->initial, values[i]))
            values[i] *= was->value / was->initial;
        else if (i == CHANNEL_TIME || !is_same(was->value, was->initial))
            values[i] = was->value;
    }
}

static void start_from(state_t *state, const scene_t *scene, const double values[CHANNEL_MAX],
                       double now_s)
{
    state_init(state, scene, now_s);
    for (uint32_t i = 0; i < scene->channel_count; i++)
        state_set(state, scene, i, values[i], now_s);
    state_follow_rates(state, scene, now_s);
}

void resume_in(authority_t *authority, const show_t *show, double now_s)
{
    double values[CHANNEL_MAX] = {0};
    keeping_t keeping;
    keep(authority->show, authority->before_lending, &keeping);
    take_up(&keeping, show, authority->before_lending);
    authority_evaluate_settled(authority, now_s, values);
    keep(authority->show, values, &keeping);
    take_up(&keeping, show, values);
    start_from(&authority->state, show->scene, values, now_s);
}

void authority_save(const authority_t *authority, double now_s, buffer_t *out)
{
    double values[CHANNEL_MAX];
    keeping_t keeping;
    authority_evaluate_settled(authority, now_s, values);
    keep(authority->show, values, &keeping);
    json_begin_object(out, "channels");
    for (const kept_t *at = keeping.channels; at < keeping.channels + keeping.count; at++) {
        json_begin_object(out, at->name);
        json_put_number(out, "value", at->value);
        json_put_number(out, "initial", at->initial);
        json_put_number(out, "min", at->min);
        json_put_number(out, "max", at->max);
        json_put_bool(out, "wraps", at->wraps);
        json_put_bool(out, "written", at->written);
        json_end_object(out);
    }
    json_end_object(out);
    parents_write(&authority->parents, out);
    json_put_bool(out, "looping", authority->looping);
    json_put_bool(out, "inviting", authority->lecture.inviting);

    lecture_t lecture = authority->lecture;
    lecture.driver = 0;
    lecture_write(&lecture, false, out);
}

static void read_channels(const json_t *channels, keeping_t *keeping)
{
    keeping->count = 0;
    JSON_FOR_EACH (member, channels) {
        if (json_key(member) && keeping->count < CHANNEL_MAX)
            keeping->channels[keeping->count++] = (kept_t){json_key(member),
                                                           json_bounded(member, "value", 0),
                                                           json_bounded(member, "initial", 0),
                                                           json_bounded(member, "min", 0),
                                                           json_bounded(member, "max", 0),
                                                           json_flag(member, "wraps"),
                                                           json_flag(member, "written")};
    }
}

void authority_resume(authority_t *authority, const json_t *saved, double now_s)
{
    double values[CHANNEL_MAX] = {0};
    keeping_t keeping;
    read_channels(json_get(saved, "channels"), &keeping);
    take_up(&keeping, authority->show, values);
    start_from(&authority->state, authority->show->scene, values, course_stamp(now_s));

    parents_read(saved, &authority->parents);
    if (!parents_apply(&authority->parents, &authority->tree))
        parents_free(&authority->parents);

    /* What was on its way has arrived, and nobody is driving. */
    lecture_t *lecture = &authority->lecture;
    lecture_read(saved, lecture);
    lecture_copy_house(&(lecture_t){.inviting = json_flag(saved, "inviting"),
                                    .locked = lecture->locked,
                                    .recalls = lecture->recalls,
                                    .testing = lecture->testing},
                       lecture);
    lecture->views.steps.length_s = lecture->views.flatness.length_s = 0;
    lecture->tape = (tape_t){0};
    direction_restart(authority, true);
    authority->looping = json_flag(saved, "looping");
    authority->acted_s = now_s;
    authority_announce(authority, (change_t){.parents = &authority->parents, .lecture = lecture},
                       now_s);
}
