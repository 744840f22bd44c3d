/* The messages that choose what the screens show: the selection and the teaching views. */
#include <stdio.h>

#include "common/base/maths.h"
#include "server/compile/cue_views.h"
#include "server/compile/suggest.h"
#include "server/room/call.h"
#include "server/room/direction.h"

#define NO_SELECTION "select a node first: click or tap it, or press D"

static bool is_named(const scene_t *scene, uint32_t id)
{
    return scene_node_of(scene, id)->name != 0;
}

/* Steps through the named nodes in the file's order, with none selected between the ends. */
static bool step_selection(const call_t *call, const json_t *step, lecture_t *lecture)
{
    const scene_t *scene = call->scene;
    bool up = json_is_text(step, "parent");
    bool back = json_is_text(step, "previous");
    if (!up && !back && !json_is_text(step, "next"))
        return fail(call->err, "step: expected \"next\", \"previous\" or \"parent\"");
    uint32_t id = scene_find_id(scene, lecture->selected);
    if (id == SCENE_NONE && up)
        return fail(call->err, NO_SELECTION);
    if (id == SCENE_NONE && back)
        id = scene->id_count;
    do
        id = up ? authority_parents(call->authority)[id] : back ? id - 1 : id + 1;
    while (id < scene->id_count && !is_named(scene, id));

    if (id < scene->id_count) {
        const node_t *node = scene_node_of(scene, id);
        scene_name_copy(scene, node, id - node->first_id, lecture->selected);
    } else if (!up) {
        lecture->selected[0] = '\0';
    }
    return true;
}

static bool read_node(const call_t *call, char name[SCENE_MAX_COPY_NAME])
{
    uint32_t id;
    return call_read_text(call, "node", name, SCENE_MAX_COPY_NAME) &&
           find_node(call->scene, name, &id, call->err);
}

bool run_select(const call_t *call)
{
    const lecture_t *before = authority_lecture(call->authority);
    const json_t *step = json_get(call->message, "step");
    lecture_t lecture = *before;
    if (step && json_get(call->message, "node"))
        return fail(call->err, "expected node or step, not both");
    if (call_is_null(call, "node"))
        lecture.selected[0] = '\0';
    else if (step ? !step_selection(call, step, &lecture) : !read_node(call, lecture.selected))
        return false;
    lecture.views.building &= strcmp(lecture.selected, before->selected) == 0;
    return call_set_lecture(call, &lecture);
}

bool run_freeze(const call_t *call)
{
    lecture_t lecture = *authority_lecture(call->authority);
    views_t *views = &lecture.views;
    frozen_t frozen;
    memcpy(frozen.name, lecture.selected, sizeof frozen.name);
    if (json_get(call->message, "node") && !read_node(call, frozen.name))
        return false;
    if (!frozen.name[0])
        return fail(call->err, NO_SELECTION);

    uint32_t index = 0;
    while (index < views->frozen_count && strcmp(views->frozen[index].name, frozen.name) != 0)
        index++;
    bool was_on = index < views->frozen_count;
    bool on = !was_on;
    if (!field_flag(call->message, "on", &on, call->err))
        return false;
    if (was_on && !on)
        views->frozen[index] = views->frozen[--views->frozen_count];
    if (on && !was_on) {
        double values[CHANNEL_MAX];
        authority_evaluate(call->authority, call->now_s, values);
        if (index == VIEWS_MAX_FROZEN)
            return fail(call->err, "at most %d nodes can be frozen", VIEWS_MAX_FROZEN);
        if (!frozen_take(call->scene, values, &frozen))
            return fail(call->err, "\"%s\" has no finite transform just now", frozen.name);
        views->frozen[views->frozen_count++] = frozen;
    }
    return call_set_lecture(call, &lecture);
}

/* Going on, each factor takes a second. Going back, they all do. */
static bool build_to(const call_t *call, lecture_t *lecture, double from, double to)
{
    double length_s = COURSE_EASE_S * maths_max(ceil(to - from), 1);
    if (!lecture->selected[0])
        return fail(call->err, NO_SELECTION);
    lecture->views.building = true;
    lecture->views.steps = (ramp_t){from, to, course_stamp(call->now_s) + length_s, length_s};
    return call_set_lecture(call, lecture);
}

bool run_build(const call_t *call)
{
    const json_t *steps = json_get(call->message, "steps");
    const json_t *order = json_get(call->message, "order");
    lecture_t lecture = *authority_lecture(call->authority);
    views_t *views = &lecture.views;
    if (!views->building) {
        views->order = 0;
        views->steps = (ramp_t){.to = FACTOR_COUNT};
    }

    if (json_is_text(order, "next"))
        views->order = (views->order + 1) % ORDER_COUNT;
    else if (order && !order_read(order, &views->order, call->err))
        return fail(call->err, "order: %s", call->err->message);

    double to = steps ? json_number(steps) : FACTOR_COUNT;
    bool next = json_is_text(steps, "next");
    if (next)
        to = views->building ? views->steps.to + 1 : 0;
    if (call_is_null(call, "steps") || (next && to > FACTOR_COUNT)) {
        views->building = false;
        return call_set_lecture(call, &lecture);
    }
    if (!(to >= 0 && to <= FACTOR_COUNT && to == floor(to)))
        return fail(call->err, "steps: expected 0 to %d, \"next\" or null", FACTOR_COUNT);
    return build_to(call, &lecture,
                    order || !steps ? 0 : ramp_value(&views->steps, course_stamp(call->now_s)), to);
}

static bool show_build(const call_t *call, lecture_t *lecture)
{
    bool on = !lecture->views.building;
    if (!field_flag(call->message, "on", &on, call->err))
        return false;
    lecture->views.building = false;
    lecture->views.order = 0;
    return on ? build_to(call, lecture, 0, FACTOR_COUNT) : call_set_lecture(call, lecture);
}

static bool show_plain(const call_t *call, lecture_t *lecture)
{
    bool on = true;
    if (!field_flag(call->message, "on", &on, call->err))
        return false;
    if (on)
        lecture->views = (views_t){0};
    return call_set_lecture(call, lecture);
}

static bool refuse_view(const call_t *call)
{
    buffer_t names = {0};
    for (int i = 0; i < VIEW_COUNT; i++) {
        buffer_append_text(&names, view_names[i]);
        buffer_append_text(&names, ", ");
    }
    failure_set(call->err, "view: expected %sfreeze, build, plain, blank, join or pattern",
                names.data);
    buffer_free(&names);
    return false;
}

bool run_show(const call_t *call)
{
    const json_t *view = json_get(call->message, "view");
    lecture_t lecture = *authority_lecture(call->authority);
    if (authority_player(call->authority) && !json_is_text(view, "join") &&
        !json_is_text(view, "pattern"))
        return fail(call->err, "view: in a replay, expected join or pattern");
    if (json_is_text(view, "freeze"))
        return run_freeze(call);
    if (json_is_text(view, "build"))
        return show_build(call, &lecture);
    if (json_is_text(view, "plain"))
        return show_plain(call, &lecture);

    bool *shown = json_is_text(view, "blank")     ? &lecture.blank
                  : json_is_text(view, "join")    ? &lecture.inviting
                  : json_is_text(view, "pattern") ? &lecture.testing
                                                  : NULL;
    bool fills_wall = shown != NULL;
    for (int i = 0; i < VIEW_COUNT; i++)
        shown = json_is_text(view, view_names[i]) ? &lecture.views.on[i] : shown;
    if (!shown)
        return refuse_view(call);
    bool on = !*shown;
    if (!field_flag(call->message, "on", &on, call->err))
        return false;
    if (on && fills_wall)
        lecture.blank = lecture.inviting = lecture.testing = false;
    *shown = on;
    return call_set_lecture(call, &lecture);
}
