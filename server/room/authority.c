#include "server/room/authority.h"

#include <stdlib.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/compile/suggest.h"
#include "server/room/authority_state.h"

void authority_announce(authority_t *authority, change_t change, double now_s)
{
    change.state = &authority->state;
    change.now_s = now_s;
    if (!authority->recording && direction_follow(authority, now_s))
        change.lecture = &authority->lecture;
    authority->sink.apply(authority->sink.context, &change);
    memset(authority->state.changed, 0, sizeof authority->state.changed);

    double soon_s = maths_min(authority->follow_due_s, now_s + STATE_FOLLOW_S);
    authority->follow_due_s =
        !authority->recording &&
                state_rates_may_change(&authority->state, authority->show->scene, now_s)
            ? soon_s
            : INFINITY;
}

/* Puts a show on, from its beginning unless it `continues` the one before. */
static void present(authority_t *authority, show_t *show, bool continues, double now_s)
{
    show_t *old = authority->show;
    if (continues)
        resume_in(authority, show, now_s);
    else
        state_init(&authority->state, show->scene, now_s);

    pose_free(&authority->tree);
    pose_init(&authority->tree, show->scene);
    if (!continues || !parents_apply(&authority->parents, &authority->tree))
        parents_free(&authority->parents);
    for (controller_t *at = LIST_FIRST(&authority->controllers); at; at = LIST_NEXT(at, link))
        *at->hands = (hands_t){0};

    authority->show = show;
    direction_restart(authority, continues);
    authority_announce(authority,
                       (change_t){.show = show,
                                  .parents = &authority->parents,
                                  .lecture = &authority->lecture,
                                  .spot = &authority->spot},
                       now_s);
    if (old != authority->own)
        show_destroy(old);
}

authority_t *authority_create(show_t *show, change_sink_t sink, double now_s)
{
    authority_t *authority = memory_alloc(1, sizeof *authority);
    authority->own = show;
    authority->sink = sink;
    authority->script.presenter = true;
    authority->acted_s = -INFINITY;
    authority->script_due_s = authority->follow_due_s = INFINITY;
    present(authority, show, false, course_stamp(now_s));
    return authority;
}

void authority_destroy(authority_t *authority)
{
    if (authority->show != authority->own)
        show_destroy(authority->show);
    show_destroy(authority->own);
    pose_free(&authority->tree);
    parents_free(&authority->parents);
    player_free(&authority->player);
    free(authority->script.hands);
    free(authority);
}

const show_t *authority_show(const authority_t *authority)
{
    return authority->show;
}

const show_t *authority_own_show(const authority_t *authority)
{
    return authority->own;
}

controller_t *authority_script(authority_t *authority)
{
    return &authority->script;
}

void authority_input(authority_t *authority, controller_t *controller, const input_t *inputs,
                     size_t count, double now_s)
{
    const scene_t *scene = authority->show->scene;
    if (!controller->hands) {
        controller->hands = memory_alloc(1, sizeof(hands_t));
        LIST_INSERT_HEAD(&authority->controllers, controller, link);
    }
    for (const input_t *input = inputs; input < inputs + count; input++) {
        input_apply(input, scene, &authority->state, controller->hands, course_stamp(now_s));
        uint32_t binding = input_find_binding(scene, input);
        if (controller == &authority->script && binding != SCENE_NONE) {
            authority->script_until_s[binding] = now_s + HOLD_TIMEOUT_S;
            authority->script_due_s = maths_min(authority->script_due_s, now_s + HOLD_TIMEOUT_S);
        }
    }
    authority_announce(authority, (change_t){0}, now_s);
}

bool authority_is_moving(const authority_t *authority)
{
    bool moving = false;
    for (uint32_t i = 0; i < authority->show->scene->channel_count; i++)
        moving |= authority->state.courses[i].rate != 0;
    return moving;
}

bool controller_is_holding(const controller_t *controller)
{
    return controller->hands && memchr(controller->hands, true, sizeof(hands_t));
}

void authority_release(authority_t *authority, controller_t *controller, double now_s)
{
    if (!controller->hands)
        return;
    authority_input(authority, controller, &(input_t){.kind = INPUT_BLUR}, 1, now_s);
    LIST_REMOVE(controller, link);
    free(controller->hands);
    controller->hands = NULL;
}

bool authority_set_parent(authority_t *authority, const char *node, const char *to, double now_s,
                          failure_t *err)
{
    uint32_t id;
    uint32_t parent = SCENE_NONE;
    const scene_t *scene = authority->show->scene;
    if (!find_node(scene, node, &id, err) || (to && !find_node(scene, to, &parent, err)))
        return false;

    uint32_t old_parent = authority->tree.parent[id];
    if (!pose_set_parent(&authority->tree, id, parent))
        return fail(err, "that would make a cycle: \"%s\" is \"%s\" or hangs below it", to, node);
    if (!parents_put(&authority->parents, node, to ? to : "")) {
        pose_set_parent(&authority->tree, id, old_parent);
        return fail(err, "at most %d nodes can be moved", PARENTS_MAX);
    }
    authority_announce(authority, (change_t){.parents = &authority->parents}, now_s);
    return true;
}

bool authority_switch(authority_t *authority, const char *name, double now_s, failure_t *err)
{
    show_t *show = authority->own;
    if (strcmp(name, show->name) != 0) {
        const embedded_t *lesson = embedded_find(embedded_lessons, name);
        if (!lesson)
            return fail(err, "unknown lesson \"%.64s\"", name);
        show = show_load_lesson(lesson, authority->own->state, err);
        if (!show)
            return false;
        show_publish(show);
    }
    present(authority, show, false, course_stamp(now_s));
    return true;
}

void authority_present(authority_t *authority, show_t *show, double now_s)
{
    present(authority, show, false, course_stamp(now_s));
}

void authority_reload(authority_t *authority, show_t *show, double now_s)
{
    show_t *old = authority->own;
    authority->own = show;
    if (authority->show == old)
        present(authority, show, true, course_stamp(now_s));
    else
        show_destroy(old);
}

static void expire_script(authority_t *authority, double now_s)
{
    const scene_t *scene = authority->show->scene;
    hands_t *hands = authority->script.hands;
    authority->script_due_s = INFINITY;
    for (uint32_t i = 0; i < scene->binding_count; i++) {
        if (authority->script_until_s[i] <= now_s)
            input_release(i, scene, &authority->state, hands, course_stamp(now_s));
        else if (hands->held[i])
            authority->script_due_s =
                maths_min(authority->script_due_s, authority->script_until_s[i]);
    }
}

double authority_tick(authority_t *authority, double now_s)
{
    if (authority->recording)
        return replay_tick(authority, now_s);
    double loop_due_s = exhibit_tick(authority, now_s);
    if (now_s >= maths_min(authority->script_due_s, authority->follow_due_s)) {
        if (now_s >= authority->script_due_s)
            expire_script(authority, now_s);
        state_follow_rates(&authority->state, authority->show->scene, course_stamp(now_s));
        authority->follow_due_s = INFINITY;
        authority_announce(authority, (change_t){0}, now_s);
    }
    return maths_min(loop_due_s, maths_min(authority->script_due_s, authority->follow_due_s));
}
