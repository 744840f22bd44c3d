#include "server/room/direction.h"

#include <stdio.h>

#include "common/state/cueing.h"
#include "server/compile/cues.h"
#include "server/files/saved_cues.h"
#include "server/room/authority_state.h"

const lecture_t *authority_lecture(const authority_t *authority)
{
    return &authority->lecture;
}

const uint32_t *authority_parents(const authority_t *authority)
{
    return authority->tree.parent;
}

static void announce_lecture(authority_t *authority, double now_s)
{
    authority_announce(authority, (change_t){.lecture = &authority->lecture}, now_s);
}

void authority_set_lecture(authority_t *authority, const lecture_t *lecture, double now_s)
{
    authority->lecture = *lecture;
    announce_lecture(authority, now_s);
}

void authority_evaluate(const authority_t *authority, double now_s, double values[CHANNEL_MAX])
{
    state_evaluate(&authority->state, authority->show->scene, course_stamp(now_s), values);
}

void authority_evaluate_settled(const authority_t *authority, double now_s,
                                double values[CHANNEL_MAX])
{
    state_t settled = authority->state;
    for (uint32_t i = 0; i < CHANNEL_MAX; i++)
        settled.courses[i].remainder = 0;
    state_evaluate(&settled, authority->show->scene, course_stamp(now_s), values);
}

static void set_cue(authority_t *authority, size_t number)
{
    const buffer_t *cues = &authority->show->compiled.cues;
    lecture_t *lecture = &authority->lecture;
    lecture->cue_count = (uint32_t)BUFFER_COUNT(cues, cue_t);
    lecture->cue = number < lecture->cue_count ? (uint32_t)number : lecture->cue_count;
    snprintf(lecture->caption, sizeof lecture->caption, "%s",
             lecture->cue ? BUFFER_ITEMS(cues, cue_t)[lecture->cue - 1].caption : "");
}

/* Keeps what a new version of the scene still has nodes for, and nothing for a new scene. */
static void keep_views(views_t *views, const scene_t *scene)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; scene && i < views->frozen_count; i++) {
        if (scene_find_id(scene, views->frozen[i].name) != SCENE_NONE)
            views->frozen[kept++] = views->frozen[i];
    }
    views->frozen_count = kept;
    if (!scene)
        *views = (views_t){0};
}

bool direction_follow(authority_t *authority, double now_s)
{
    hands_t all = {0};
    for (const controller_t *at = LIST_FIRST(&authority->controllers); at;
         at = LIST_NEXT(at, link)) {
        for (uint32_t i = 0; i < authority->show->scene->binding_count; i++)
            all.held[i] |= at->hands->held[i];
    }
    return cueing_follow(&authority->lecture, &authority->state, &all, course_stamp(now_s));
}

void direction_restart(authority_t *authority, bool continues)
{
    lecture_t *lecture = &authority->lecture;
    set_cue(authority, continues ? lecture->cue : 0);
    if (!continues || scene_find_id(authority->show->scene, lecture->selected) == SCENE_NONE)
        lecture->selected[0] = '\0';
    keep_views(&lecture->views, continues ? authority->show->scene : NULL);
    lecture->idle_s = (uint32_t)ceil(authority->own->compiled.loop.idle_s);
    authority->spot = (spot_t){0};
    if (continues)
        return;
    lecture->restorable = false;
    authority_evaluate(authority, authority->state.courses[CHANNEL_TIME].at_s,
                       authority->before_lending);
}

static void ease_to(authority_t *authority, const double goals[CHANNEL_MAX], double now_s)
{
    const scene_t *scene = authority->show->scene;
    for (controller_t *at = LIST_FIRST(&authority->controllers); at; at = LIST_NEXT(at, link))
        input_apply(&(input_t){.kind = INPUT_BLUR}, scene, &authority->state, at->hands,
                    course_stamp(now_s));
    cueing_ease_state(&authority->state, scene, goals, course_stamp(now_s));
}

void authority_cue(authority_t *authority, size_t index, double now_s)
{
    lecture_t *lecture = &authority->lecture;
    double goals[CHANNEL_MAX];
    lecture_t before = *lecture;
    cues_resolve(&authority->show->compiled.cues, authority->show->scene, index, goals, lecture);
    cueing_ease_views(&before, lecture, course_stamp(now_s));
    ease_to(authority, goals, now_s);
    if (lecture->driver) /* the cue takes control back, and is now the view to restore */
        authority_evaluate_settled(authority, now_s, authority->before_lending);
    set_cue(authority, index + 1);
    lecture->blank = lecture->inviting = lecture->testing = lecture->restorable = false;

    authority->spot = (spot_t){0};
    parents_free(&authority->parents);
    pose_reset_parents(&authority->tree);
    authority_announce(
        authority,
        (change_t){.parents = &authority->parents, .lecture = lecture, .spot = &authority->spot},
        now_s);
}

bool authority_save_cue(authority_t *authority, const char *caption, double now_s, failure_t *err)
{
    double values[CHANNEL_MAX];
    buffer_t cue = {0};
    authority_evaluate_settled(authority, now_s, values);
    cue_write(authority->show->scene, values, caption, &authority->lecture, &cue);
    bool saved = saved_cues_add(authority->show, &cue, err);
    buffer_free(&cue);
    if (saved) {
        set_cue(authority, authority->lecture.cue); /* the presenter keeps their place */
        announce_lecture(authority, now_s);
    }
    return saved;
}

void authority_point(authority_t *authority, const spot_t *spot, double now_s)
{
    authority->spot = *spot;
    authority_announce(authority, (change_t){.spot = spot}, now_s);
}

void authority_lend(authority_t *authority, uint32_t id, const char *name, double now_s)
{
    lecture_t *lecture = &authority->lecture;
    if (!lecture->driver)
        authority_evaluate_settled(authority, now_s, authority->before_lending);
    lecture->driver = id;
    lecture->restorable = id == 0;
    snprintf(lecture->driver_name, sizeof lecture->driver_name, "%s", name);
    announce_lecture(authority, now_s);
}

void authority_restore(authority_t *authority, double now_s)
{
    if (!authority->lecture.restorable)
        return;
    double goals[CHANNEL_MAX];
    for (int i = 0; i < CHANNEL_MAX; i++) /* the clock was never lent */
        goals[i] = i < CHANNEL_THETA ? NAN : authority->before_lending[i];
    ease_to(authority, goals, now_s);
    authority->lecture.restorable = false;
    announce_lecture(authority, now_s);
}
