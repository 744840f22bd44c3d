#include "client/core/solo.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/state/cueing.h"

#define LEAD_S 0.05

enum { VIEWER_ID = 1 };

struct solo {
    player_t player; /* without a reel, only its present is used */
    scene_t *scene;
    json_t *script;
    hands_t hands;
    double follow_due_s;

    bool owes_welcome, owes_pong;
    unsigned news;
    double ack;
    buffer_t message;
};

static void go_to_cue(solo_t *solo, double number, double now_s)
{
    present_t *present = &solo->player.present;
    const json_t *cue = number >= 1 ? json_first(json_get(solo->script, "cues")) : NULL;
    for (int i = 1; cue && i < number; i++)
        cue = json_next(cue);
    if (!cue)
        return;
    double goals[CHANNEL_MAX];
    const json_t *goal = json_first(json_get(cue, "goals"));
    for (int i = 0; i < CHANNEL_MAX; i++, goal = json_next(goal))
        goals[i] = json_number(goal);
    input_apply(&(input_t){.kind = INPUT_BLUR}, solo->scene, &present->state, &solo->hands, now_s);
    cueing_ease_state(&present->state, solo->scene, goals, now_s);

    lecture_t before = present->lecture;
    lecture_read(cue, &present->lecture);
    lecture_copy_house(&before, &present->lecture);
    cueing_ease_views(&before, &present->lecture, now_s);
}

solo_t *solo_create_for_scene(scene_t *scene, json_t *script, double now_s)
{
    solo_t *solo = memory_alloc(1, sizeof *solo);
    present_t *present = &solo->player.present;
    solo->scene = scene;
    solo->script = script;
    json_copy_text(json_get(script, "name"), present->name, sizeof present->name);
    json_copy_text(json_get(script, "scene"), present->scene, sizeof present->scene);
    present->channel_count = scene->channel_count;
    present->lecture.driver = VIEWER_ID;
    present->lecture.cue_count = (uint32_t)json_count(json_get(script, "cues"));
    state_init(&present->state, scene, now_s);
    return solo;
}

solo_t *solo_create_for_reel(reel_t reel, double now_s)
{
    solo_t *solo = memory_alloc(1, sizeof *solo);
    player_init(&solo->player, reel, now_s);
    return solo;
}

static void set_clock(solo_t *solo, const json_t *message, double now_s)
{
    state_t *state = &solo->player.present.state;
    double values[CHANNEL_MAX];
    state_evaluate(state, solo->scene, now_s, values);
    clock_obey(message, values);
    for (uint32_t i = 0; i < CLOCK_CHANNELS; i++)
        state_set(state, solo->scene, i, values[i], now_s);
}

static void direct(solo_t *solo, const json_t *message, double now_s)
{
    present_t *present = &solo->player.present;
    const json_t *type = json_get(message, "type");
    input_t input;
    if (input_read(message, &input))
        input_apply(&input, solo->scene, &present->state, &solo->hands, now_s);
    else if (json_is_text(type, "clock"))
        set_clock(solo, message, now_s);
    else if (json_is_text(type, "cue"))
        go_to_cue(solo,
                  (double)present->lecture.cue +
                      (json_is_text(json_get(message, "to"), "next") ? 1 : -1),
                  now_s);
    solo->follow_due_s = now_s;
}

void solo_receive(solo_t *solo, const json_t *message, double now_s)
{
    const json_t *type = json_get(message, "type");
    if (json_is_text(type, "ping")) {
        solo->owes_pong = true;
        return;
    }
    solo->owes_welcome |= json_is_text(type, "hello");
    solo->news = NEWS_ALL;
    solo->ack = json_number(json_get(message, "seq"));
    if (solo->scene)
        direct(solo, message, course_stamp(now_s));
    else if (json_is_text(type, "clock") || json_is_text(type, "cue"))
        player_obey(&solo->player, message, now_s);
}

static void advance(solo_t *solo, double now_s)
{
    present_t *present = &solo->player.present;
    if (!solo->scene) {
        solo->news |= player_advance(&solo->player, now_s);
    } else if (now_s >= solo->follow_due_s) {
        state_follow_rates(&present->state, solo->scene, course_stamp(now_s));
        cueing_follow(&present->lecture, &present->state, &solo->hands, now_s);
        bool unsettled = state_rates_may_change(&present->state, solo->scene, now_s);
        solo->follow_due_s = unsettled ? now_s + STATE_FOLLOW_S : INFINITY;
    }
}

/* With no network to spare, every change is the whole state. */
const char *solo_next(solo_t *solo, double now_s)
{
    buffer_t *out = &solo->message;
    present_t *present = &solo->player.present;
    advance(solo, now_s);
    if (solo->owes_welcome) {
        solo->owes_welcome = false;
        json_begin_message(out, "welcome");
        json_put_number(out, "id", VIEWER_ID);
        json_put_number(out, "epoch", 1);
    } else if (solo->owes_pong) {
        solo->owes_pong = false;
        json_begin_message(out, "pong");
        json_put_number(out, "now", now_s);
    } else if (solo->news || memchr(present->state.changed, true, CHANNEL_MAX)) {
        solo->news = 0;
        memset(present->state.changed, false, CHANNEL_MAX);
        present_begin_state(present, LEAD_S, false, out);
        json_put_number(out, "ack", solo->ack);
    } else {
        return NULL;
    }
    json_end_object(out);
    return out->data;
}

double solo_due(const solo_t *solo)
{
    return solo->scene ? solo->follow_due_s : solo->player.due_s;
}
