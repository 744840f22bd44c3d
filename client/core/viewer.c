/* What happens to a viewer: messages and downloads. */
#include <stdlib.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

/* Tiles must never guess, since each would guess differently. A drag's sample may wait 17 ms at the
 * server and is glided to over 25, so with this on top of a display's lead it has 18 ms to come. */
#define TILE_LEAD_S 0.03

viewer_t *viewer_create(const host_t *host, const viewer_options_t *options)
{
    viewer_t *viewer = memory_alloc(1, sizeof *viewer);
    viewer->host = *host;
    viewer->library.host = &viewer->host;
    viewer->appetite = options->display ? APPETITE_GROWING : APPETITE_LIGHT;
    viewer->lesson_keys = options->lesson_keys;
    connection_init(&viewer->connection, &viewer->host, options->key, options->display,
                    options->seed);
    if (options->pairing_token)
        connection_pair(&viewer->connection, options->pairing_token);
    viewer->calm = options->calm;
    viewer->touch = options->touch;
    viewer->extras_missing = options->extras_missing;
    viewer->alone = options->alone;
    if (options->wall.columns)
        tiling_set_up(viewer, &options->wall);
    viewer_set_screen(viewer, (screen_t){1, 1});
    return viewer;
}

void viewer_destroy(viewer_t *viewer)
{
    buffer_free(&viewer->marks);
    sketch_free(&viewer->test_pattern);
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

const char *viewer_key(const viewer_t *viewer)
{
    return viewer->connection.presenter ? viewer->connection.key : "";
}

screen_t viewer_set_screen(viewer_t *viewer, screen_t screen)
{
    screen.window = (area_t){0, 0, screen.width, screen.height};
    if (viewer->wall.columns)
        screen = wall_picture(&viewer->wall, screen,
                              viewer->shown ? viewer->shown->lecture.caption : "");
    if (screen.projected)
        roaming_stop(&viewer->roaming, true, 0);
    return viewer->screen = screen;
}

double viewer_playhead(const viewer_t *viewer, double now_s)
{
    const stage_t *stage = viewer->shown;
    return stage ? tape_position(&stage->lecture.tape, server_clock_now(&stage->clock, now_s)) : 0;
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

static void tell_watching(viewer_t *viewer)
{
    json_begin_message(&viewer->scratch, "watch");
    json_put_bool(&viewer->scratch, "on", !viewer->hidden);
    json_end_object(&viewer->scratch);
    if (viewer->connection.phase == LINK_UP)
        connection_send(&viewer->connection, &viewer->scratch);
}

/* What the lecture's last change means for this viewer. */
static void heed(viewer_t *viewer, uint32_t old_recalls, bool was_driving, double now_s)
{
    const lecture_t *lecture = &viewer->shown->lecture;
    bool driving = viewer_is_driving(viewer);
    if (lecture->locked || lecture->recalls != old_recalls || driving)
        viewer_follow(viewer, now_s);
    viewer->hand_up &= !driving;
    viewer->connection.watched = lecture->testing && viewer->connection.display;
    if (was_driving && !driving) {
        /* A press on its way would stay down, if control were lent again before it landed. */
        if (predictor_is_busy(&viewer->predictor))
            viewer_command(viewer, "{\"type\":\"blur\"}");
        /* The finger that is still down must not wander off on a private look around. */
        predictor_reset(&viewer->predictor);
        viewer->gesture = (gesture_t){0};
        toast_show(&viewer->hint, "The presenter has taken control back.", now_s);
    }
}

static void show_if_ready(viewer_t *viewer, double now_s)
{
    if (!viewer->coming || !stage_prepare(viewer->coming, &viewer->library) ||
        !viewer->connection.clock.known || viewer->connection.phase != LINK_UP ||
        (!viewer->shown && viewer_needs_extras(viewer)))
        return;
    if (!viewer->shown && viewer->connection.presenter && !viewer->coming->lecture.tape.on)
        toast_show(&viewer->hint,
                   viewer->touch
                       ? "You are presenting. Drag to turn, pinch to zoom, tap to highlight."
                       : "You are presenting. Press ? for the controls.",
                   now_s);
    if (!viewer->shown || strcmp(viewer->shown->name, viewer->coming->name) != 0)
        roaming_stop(&viewer->roaming, true, now_s);
    uint32_t recalls = viewer->shown ? viewer->shown->lecture.recalls : 0;
    bool was_driving = viewer_is_driving(viewer);
    stage_destroy(viewer->shown);
    viewer->shown = viewer->coming;
    viewer->shown->clock = viewer->connection.clock;
    viewer->coming = NULL;
    viewer->in_step = true;
    viewer->driving = false;
    viewer->frame.scene_serial++;
    viewer->frame.assets = viewer->shown->assets;
    viewer->frame.sketch = NULL;
    memset(viewer->residuals, 0, sizeof viewer->residuals);
    predictor_reset(&viewer->predictor);
    heed(viewer, recalls, was_driving, now_s);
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
    timeline_let_go(&stage->timeline, stage->scene, stage_time(stage, now_s));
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
    /* At an exhibit, whoever was looking around has walked away. */
    if (viewer->shown && viewer->shown->lecture.idle_s &&
        now_s > viewer->roamed_s + viewer->shown->lecture.idle_s)
        viewer_follow(viewer, now_s);
    due_s = maths_min(due_s, pointing_tick(viewer, now_s));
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

void viewer_sleep(viewer_t *viewer, double now_s)
{
    viewer_input(viewer, &(input_t){.kind = INPUT_BLUR}, now_s);
    viewer->hidden = viewer->dozing = true;
    tell_watching(viewer);
}

void viewer_wake(viewer_t *viewer, double now_s)
{
    viewer->hidden = false;
    connection_wake(&viewer->connection, now_s);
    if (viewer->dozing)
        tell_watching(viewer);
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
    viewer->coming->timeline.calm = viewer->calm;
    viewer->coming->extra_lead_s = viewer->wall.columns ? TILE_LEAD_S : 0;
    viewer->loading_s = now_s;
    /* A press on its way will land in the new scene, and no release is sent while that loads. */
    if (predictor_is_busy(&viewer->predictor))
        predictor_add(&viewer->predictor, &(input_t){.kind = INPUT_BLUR},
                      viewer_server_time(viewer, now_s));
}

static void receive_courses(viewer_t *viewer, const json_t *message, double now_s)
{
    if (json_is_text(json_get(message, "type"), "state")) {
        bool first_on_socket = !viewer->in_step && !viewer->coming;
        choose_stage(viewer, message, now_s);
        viewer->dozing = viewer->hidden;
        if (first_on_socket && viewer->hidden)
            tell_watching(viewer);
    }
    pointing_hear(viewer, message, now_s);
    if (viewer->coming)
        stage_receive(viewer->coming, message);
    if (!viewer->shown || !viewer->in_step)
        return;

    uint32_t recalls = viewer->shown->lecture.recalls;
    bool was_driving = viewer_is_driving(viewer);
    bool was_split = viewer->shown->lecture.views.on[VIEW_FRUSTUM];
    blend_t blend;
    picture_begin_blend(viewer, now_s, &blend);
    if (!viewer->coming)
        stage_receive(viewer->shown, message);
    if (was_split != viewer->shown->lecture.views.on[VIEW_FRUSTUM])
        roaming_stop(&viewer->roaming, true, now_s); /* it was moving another camera */
    predictor_acknowledge(&viewer->predictor, viewer->shown->scene,
                          json_number(json_get(message, "ack")));
    heed(viewer, recalls, was_driving, now_s);
    picture_end_blend(viewer, &blend);
}

static void receive_pairing(viewer_t *viewer, const json_t *message, double now_s)
{
    double seconds = json_number(json_get(message, "seconds"));
    if (now_s < viewer->pairing_until_s && json_flag(message, "used"))
        toast_show(&viewer->hint, "Your phone is paired.", now_s);
    card_read(message, &viewer->pairing);
    viewer->pairing_until_s = seconds > 0 ? now_s + seconds : 0;
}

static void receive_welcome(viewer_t *viewer, const json_t *message)
{
    buffer_truncate(&viewer->notice, 0);
    buffer_truncate(&viewer->lessons, 0);
    if (viewer->hand_up || viewer->name[0])
        controls_send_hand(viewer);
    JSON_FOR_EACH (lesson, json_get(message, "lessons")) {
        const char *name = json_string(lesson);
        if (name)
            buffer_list_text(&viewer->lessons, name);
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
    } else if (json_is_text(type, "pairing")) {
        receive_pairing(viewer, message, now_s);
    } else if (json_is_text(type, "notice")) {
        bool passing = json_flag(message, "warning");
        buffer_truncate(&viewer->notice, 0);
        buffer_append_text(&viewer->notice, text && !passing ? text : "");
        toast_show(&viewer->error, text && passing ? text : "", now_s);
    } else if (json_is_text(type, "error") && text &&
               (viewer->connection.presenter || !viewer->shown)) {
        /* Otherwise it is only input that was on its way when control was taken back. */
        toast_show(&viewer->error, text, now_s);
    }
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
