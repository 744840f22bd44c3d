/* What a person does at a viewer. Where it goes depends on who they are: a presenter's or a
 * driver's input is everyone's, and anyone else's is a private look around. */
#include <math.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"
#include "common/base/utf8.h"
#include "common/state/shortcuts.h"

/* How far a tap may stray, as a share of the picture's width. */
#define FINGER_TAP_REACH 0.015
#define MOUSE_TAP_REACH 0.005
#define TAP_S 0.4

/* Nothing is kept for later: by then it would be stale. */
static bool can_send(const viewer_t *viewer)
{
    return viewer->in_step && !viewer->dozing;
}

bool viewer_is_driving(const viewer_t *viewer)
{
    return viewer->in_step && viewer->shown->lecture.driver &&
           viewer->shown->lecture.driver == viewer->connection.id;
}

/* Whether its drags and keys are everyone's. Nobody's are in a replay. */
static bool steers(const viewer_t *viewer)
{
    return viewer->shown && !viewer->shown->lecture.tape.on &&
           (viewer->connection.presenter || viewer_is_driving(viewer));
}

const scene_t *viewer_controlled_scene(const viewer_t *viewer)
{
    bool in_control = viewer->in_step && steers(viewer) && !viewer->wall.columns;
    return in_control && !viewer->shown->lecture.blank ? viewer->shown->scene : NULL;
}

bool viewer_command(viewer_t *viewer, const char *message)
{
    if (can_send(viewer))
        viewer->host.send(viewer->host.context, message, strlen(message));
    return can_send(viewer);
}

static bool is_escape(const input_t *input)
{
    return input->kind == INPUT_KEY && input->down && strcmp(input->name, "Escape") == 0;
}

static bool look_around(viewer_t *viewer, const input_t *input, double now_s)
{
    bool moves = (input->kind == INPUT_DRAG || input->kind == INPUT_WHEEL) &&
                 (input->dx != 0 || input->dy != 0);
    if (is_escape(input))
        viewer_follow(viewer, now_s);
    if (!moves || viewer->screen.projected || viewer->shown->pose_stale)
        return false;
    if (viewer->shown->lecture.locked) {
        toast_show(&viewer->hint, "The presenter has locked the view.", now_s);
        return false;
    }
    viewer->roamed_s = now_s;
    roaming_move(&viewer->roaming, viewer->shown->scene, &viewer->frame.panes[0].camera,
                 viewer->frame.values, input);
    return true;
}

/* The keys that act on this viewer alone. */
static bool press_own_key(viewer_t *viewer, const char *code, double now_s)
{
    bool pairing = now_s < viewer->pairing_until_s;
    bool pair_key = strcmp(code, "KeyP") == 0;
    if (strcmp(code, "KeyL") == 0)
        viewer_set_laser(viewer, !viewer->laser.in_hand);
    else if (pairing && (pair_key || strcmp(code, "Escape") == 0))
        viewer_command(viewer, "{\"type\":\"pair\",\"on\":false}");
    else if (pair_key && !viewer->screen.projected)
        viewer_command(viewer, "{\"type\":\"pair\"}");
    else
        return false;
    return true;
}

static bool press_shortcut(viewer_t *viewer, const input_t *key, double now_s)
{
    const shortcut_t *shortcut = shortcut_find(key->name);
    return key->down && (shortcut ? viewer_command(viewer, shortcut->message)
                                  : press_own_key(viewer, key->name, now_s));
}

bool viewer_input(viewer_t *viewer, const input_t *input, double now_s)
{
    bool presenter = viewer->connection.presenter;
    if (input->kind == INPUT_BLUR) {
        viewer->gesture = (gesture_t){0};
        viewer->laser.aimed = false;
    }
    if (!viewer->shown)
        return false;
    if (viewer->help && is_escape(input)) {
        viewer->help = false;
        return true;
    }
    bool replaying = viewer->shown->lecture.tape.on;
    bool directs = presenter || viewer->alone;
    if (directs && input->kind == INPUT_KEY && !is_escape(input) && replaying)
        return press_shortcut(viewer, input, now_s);
    if (!steers(viewer))
        return look_around(viewer, input, now_s);
    if (!can_send(viewer) || viewer->coming ||
        (input->kind == INPUT_BLUR && !predictor_is_busy(&viewer->predictor)))
        return false;

    bool named = input->kind == INPUT_KEY || input->kind == INPUT_BUTTON;
    if (named && input_find_binding(viewer->shown->scene, input) == SCENE_NONE)
        return directs && input->kind == INPUT_KEY && press_shortcut(viewer, input, now_s);
    picture_set_driving(viewer, true, now_s);
    predictor_add(&viewer->predictor, input, viewer_server_time(viewer, now_s));
    return true;
}

/* Returns whether the event ends a tap: one finger, down and up again in one place. */
static bool track_tap(viewer_t *viewer, const pointer_t *event, double now_s)
{
    double reach = viewer->touch ? FINGER_TAP_REACH : MOUSE_TAP_REACH;
    if (event->phase == POINTER_DOWN) {
        viewer->tap = *event;
        viewer->tap_until_s =
            viewer->gesture.count == 0 && event->chord == CHORD_LEFT ? now_s + TAP_S : 0;
    } else if (fabs(event->x - viewer->tap.x) + fabs(event->y - viewer->tap.y) > reach) {
        viewer->tap_until_s = 0;
    }
    return event->phase == POINTER_UP && viewer->gesture.count == 1 && now_s < viewer->tap_until_s;
}

void viewer_pointer(viewer_t *viewer, const pointer_t *event, double now_s)
{
    bool tapped = track_tap(viewer, event, now_s);
    input_t inputs[GESTURE_MAX_INPUTS];
    size_t count = gesture_feed(&viewer->gesture, event, inputs);
    laser_t *laser = &viewer->laser;
    if (laser->in_hand && viewer->gesture.count == 1 &&
        viewer->gesture.pointers[0].chord == CHORD_LEFT && event->phase != POINTER_UP) {
        laser->aimed = true;
        laser->x = event->x;
        laser->y = event->y;
        return;
    }
    /* A thumb is never quite still, and a student who only touches the screen has not left. */
    bool hesitant = !steers(viewer) && now_s < viewer->tap_until_s;
    for (size_t i = 0; i < count && !hesitant; i++)
        viewer_input(viewer, &inputs[i], now_s);
    if (tapped && viewer->connection.presenter && steers(viewer) && !laser->in_hand)
        pointing_tap(viewer, event->x, event->y, now_s);
}

bool viewer_is_roaming(const viewer_t *viewer)
{
    return viewer->roaming.on;
}

void viewer_follow(viewer_t *viewer, double now_s)
{
    roaming_stop(&viewer->roaming, viewer->calm, now_s);
}

void viewer_choose_lesson(viewer_t *viewer, size_t index)
{
    size_t at = 0;
    for (; index > 0 && at < viewer->lessons.size; index--)
        at += strlen(viewer->lessons.data + at) + 1;
    if (at == viewer->lessons.size)
        return;
    json_begin_message(&viewer->scratch, "lesson");
    json_put_string(&viewer->scratch, "name", viewer->lessons.data + at);
    json_end_object(&viewer->scratch);
    viewer_command(viewer, viewer->scratch.data);
}

void controls_send_hand(viewer_t *viewer)
{
    json_begin_message(&viewer->scratch, "hand");
    json_put_bool(&viewer->scratch, "up", viewer->hand_up);
    json_put_string(&viewer->scratch, "name", viewer->name);
    json_end_object(&viewer->scratch);
    connection_send(&viewer->connection, &viewer->scratch);
}

/* As many whole characters as fit. */
static void keep_name(viewer_t *viewer, const char *name)
{
    size_t size = 0;
    for (size_t width;
         name[size] && (width = utf8_width(name + size)) > 0 && size + width < sizeof viewer->name;)
        size += width;
    memcpy(viewer->name, name, size);
    viewer->name[size] = '\0';
}

void viewer_raise_hand(viewer_t *viewer, const char *name)
{
    viewer->hand_up = name != NULL;
    if (name && !viewer->name[0])
        keep_name(viewer, name);
    if (viewer->connection.phase == LINK_UP)
        controls_send_hand(viewer);
}

bool viewer_hand_is_up(const viewer_t *viewer)
{
    return viewer->hand_up;
}
