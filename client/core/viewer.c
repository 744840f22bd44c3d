/* What happens to a viewer: messages, downloads and input. */
#include <stdlib.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

viewer_t *viewer_create(const host_t *host, const viewer_options_t *options)
{
    viewer_t *viewer = memory_alloc(1, sizeof *viewer);
    viewer->host = *host;
    viewer->library.host = &viewer->host;
    viewer->appetite = options->display ? APPETITE_GROWING : APPETITE_LIGHT;
    viewer->lesson_keys = options->lesson_keys;
    connection_init(&viewer->connection, &viewer->host, options->key, options->display,
                    options->seed);
    return viewer;
}

void viewer_destroy(viewer_t *viewer)
{
    connection_free(&viewer->connection);
    library_free(&viewer->library);
    stage_destroy(viewer->shown);
    stage_destroy(viewer->coming);
    predictor_free(&viewer->predictor);
    buffer_free(&viewer->lessons);
    buffer_free(&viewer->notice);
    buffer_free(&viewer->error.text);
    buffer_free(&viewer->hint.text);
    buffer_free(&viewer->scratch);
    free(viewer);
}

viewer_status_t viewer_status(const viewer_t *viewer)
{
    if (!viewer->shown)
        return VIEWER_CONNECTING;
    return viewer->in_step ? VIEWER_LIVE : VIEWER_RECONNECTING;
}

bool viewer_is_presenter(const viewer_t *viewer)
{
    return viewer->connection.presenter;
}

bool viewer_has_failed(const viewer_t *viewer)
{
    return viewer->coming && viewer->coming->unreadable;
}

double viewer_server_time(const viewer_t *viewer, double now_s)
{
    const server_clock_t *clock = &viewer->connection.clock;
    return clock->known ? server_clock_now(clock, now_s) : NAN;
}

static void forget_other_assets(viewer_t *viewer)
{
    library_begin_sweep(&viewer->library);
    stage_prepare(viewer->shown, &viewer->library);
    library_end_sweep(&viewer->library);
}

static void show_if_ready(viewer_t *viewer, double now_s)
{
    if (!viewer->coming || !stage_prepare(viewer->coming, &viewer->library) ||
        !viewer->connection.clock.known || viewer->connection.phase != LINK_UP)
        return;
    if (!viewer->shown && viewer->connection.presenter)
        toast_show(&viewer->hint, "You are presenting. Press ? for the controls.", now_s);
    stage_destroy(viewer->shown);
    viewer->shown = viewer->coming;
    viewer->shown->clock = viewer->connection.clock;
    viewer->coming = NULL;
    viewer->in_step = true;
    viewer->driving = false;
    viewer->frame.scene_serial++;
    viewer->frame.assets = viewer->shown->assets;
    memset(viewer->residuals, 0, sizeof viewer->residuals);
    predictor_reset(&viewer->predictor);
    forget_other_assets(viewer);
}

static void fall_out_of_step(viewer_t *viewer, double now_s)
{
    stage_destroy(viewer->coming);
    viewer->coming = NULL;
    if (!viewer->in_step)
        return;
    viewer->in_step = false;
    viewer->lost_s = now_s;

    stage_t *stage = viewer->shown;
    blend_t blend;
    picture_begin_blend(viewer, now_s, &blend);
    predictor_reset(&viewer->predictor);
    timeline_let_go(&stage->timeline, stage->scene, server_clock_now(&stage->clock, now_s));
    picture_end_blend(viewer, &blend);
}

double viewer_tick(viewer_t *viewer, double now_s)
{
    double due_s = connection_tick(&viewer->connection, now_s);
    if (viewer->connection.phase != LINK_UP) {
        fall_out_of_step(viewer, now_s);
        return due_s;
    }
    double wait_s =
        predictor_flush(&viewer->predictor, &viewer->connection, viewer_server_time(viewer, now_s));
    show_if_ready(viewer, now_s);
    return maths_min(maths_min(due_s, now_s + wait_s), library_tick(&viewer->library, now_s));
}

void viewer_opened(viewer_t *viewer, double now_s)
{
    connection_opened(&viewer->connection, now_s);
}

void viewer_closed(viewer_t *viewer, double now_s)
{
    connection_closed(&viewer->connection, now_s);
    fall_out_of_step(viewer, now_s);
}

void viewer_wake(viewer_t *viewer, double now_s)
{
    connection_wake(&viewer->connection, now_s);
}

void viewer_fetching(viewer_t *viewer, const char *asset, size_t received)
{
    holding_t *holding = library_find(&viewer->library, asset);
    if (holding)
        holding->received = received;
}

void viewer_fetched(viewer_t *viewer, const char *asset, const void *bytes, size_t size)
{
    library_fetched(&viewer->library, asset, bytes, size);
}

void viewer_fetch_failed(viewer_t *viewer, const char *asset, double now_s)
{
    library_fetch_failed(&viewer->library, asset, now_s);
}

/* Decides which stage a `state` message, and whatever follows it, is for. */
static void choose_stage(viewer_t *viewer, const json_t *state, double now_s)
{
    double epoch = viewer->connection.epoch;
    if (stage_matches(viewer->coming, state, epoch))
        return;
    bool interrupted = viewer->coming || !viewer->in_step;
    stage_destroy(viewer->coming);
    viewer->coming = NULL;
    if (stage_matches(viewer->shown, state, epoch)) {
        viewer->in_step = true;
        if (interrupted)
            forget_other_assets(viewer);
        return;
    }
    viewer->coming = stage_create(state, epoch, viewer->appetite);
    viewer->loading_s = now_s;
    /* A press on its way will land in the new scene, and no release is sent while that loads. */
    if (predictor_is_busy(&viewer->predictor))
        predictor_add(&viewer->predictor, &(input_t){.kind = INPUT_BLUR},
                      viewer_server_time(viewer, now_s));
}

static void receive_courses(viewer_t *viewer, const json_t *message, double now_s)
{
    if (json_is_text(json_get(message, "type"), "state"))
        choose_stage(viewer, message, now_s);
    if (viewer->coming)
        stage_receive(viewer->coming, message);
    if (!viewer->shown || !viewer->in_step)
        return;

    blend_t blend;
    picture_begin_blend(viewer, now_s, &blend);
    if (!viewer->coming)
        stage_receive(viewer->shown, message);
    predictor_acknowledge(&viewer->predictor, viewer->shown->scene,
                          json_number(json_get(message, "ack")));
    picture_end_blend(viewer, &blend);
}

static void receive_welcome(viewer_t *viewer, const json_t *message)
{
    buffer_truncate(&viewer->notice, 0);
    buffer_truncate(&viewer->lessons, 0);
    JSON_FOR_EACH (lesson, json_get(message, "lessons")) {
        const char *name = json_string(lesson);
        if (name)
            buffer_append(&viewer->lessons, name, strlen(name) + 1);
    }
}

void viewer_receive(viewer_t *viewer, const json_t *message, double now_s)
{
    const json_t *type = json_get(message, "type");
    const char *text = json_string(json_get(message, "message"));
    connection_receive(&viewer->connection, message, now_s);
    if (viewer->shown && viewer->shown->epoch == viewer->connection.epoch)
        viewer->shown->clock = viewer->connection.clock;

    if (json_is_text(type, "move") || json_is_text(type, "change") || json_is_text(type, "state")) {
        receive_courses(viewer, message, now_s);
    } else if (json_is_text(type, "welcome")) {
        receive_welcome(viewer, message);
    } else if (json_is_text(type, "notice")) {
        bool passing = json_type(json_get(message, "warning")) == JSON_TRUE;
        buffer_truncate(&viewer->notice, 0);
        buffer_append_text(&viewer->notice, text && !passing ? text : "");
        toast_show(&viewer->error, text && passing ? text : "", now_s);
    } else if (json_is_text(type, "error") && text) {
        toast_show(&viewer->error, text, now_s);
    }
}

bool viewer_input(viewer_t *viewer, const input_t *input, double now_s)
{
    if (input->kind == INPUT_BLUR)
        viewer->gesture = (gesture_t){0};
    if (!viewer->in_step || viewer->coming)
        return false;
    const scene_t *scene = viewer->shown->scene;
    bool named = input->kind == INPUT_KEY || input->kind == INPUT_BUTTON;
    if (named ? input_find_binding(scene, input) == SCENE_NONE
              : input->kind == INPUT_BLUR && !predictor_is_busy(&viewer->predictor))
        return false;
    if (!viewer->connection.presenter) {
        toast_show(&viewer->hint, "You are watching. The presenter moves the view.", now_s);
        return false;
    }
    picture_set_driving(viewer, true, now_s);
    predictor_add(&viewer->predictor, input, viewer_server_time(viewer, now_s));
    return true;
}

void viewer_pointer(viewer_t *viewer, const pointer_t *event, double now_s)
{
    input_t inputs[GESTURE_MAX_INPUTS];
    size_t count = gesture_feed(&viewer->gesture, event, inputs);
    for (size_t i = 0; i < count; i++)
        viewer_input(viewer, &inputs[i], now_s);
}

void viewer_choose_lesson(viewer_t *viewer, size_t index)
{
    size_t at = 0;
    for (; index > 0 && at < viewer->lessons.size; index--)
        at += strlen(viewer->lessons.data + at) + 1;
    if (at == viewer->lessons.size || viewer->connection.phase != LINK_UP)
        return;
    json_begin_message(&viewer->scratch, "lesson");
    json_put_string(&viewer->scratch, "name", viewer->lessons.data + at);
    json_end_object(&viewer->scratch);
    connection_send(&viewer->connection, &viewer->scratch);
}

size_t viewer_detail_cost(const viewer_t *viewer)
{
    return viewer->shown ? stage_detail_cost(viewer->shown) : 0;
}

void viewer_want_detail(viewer_t *viewer)
{
    if (viewer->shown) {
        viewer->shown->appetite = APPETITE_GROWING;
        stage_prepare(viewer->shown, &viewer->library);
    } else {
        viewer->appetite = APPETITE_FULL;
    }
}

bool viewer_wants_detail(const viewer_t *viewer)
{
    return (viewer->shown ? viewer->shown->appetite : viewer->appetite) != APPETITE_LIGHT;
}
