/* Which words stand over the picture, and where. Each shell draws them in its own way. */
#include <math.h>
#include <string.h>

#include "client/core/legend.h"
#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"
#include "common/base/text.h"

/* A left-to-right mark and a bidirectional isolate, so that a name cannot reorder our words. */
#define BEGIN_NAME "\xe2\x80\x8e\xe2\x81\xa8"
#define END_NAME "\xe2\x81\xa9"

#define TOAST_S 5.0
#define READING_S_PER_BYTE 0.04
/* A connection or a download that is this quick is not worth a word. */
#define UNREMARKED_GAP_S 0.3

void toast_show(toast_t *toast, const char *text, double now_s)
{
    buffer_truncate(&toast->text, 0);
    buffer_append_text(&toast->text, text);
    toast->until_s = now_s + TOAST_S + READING_S_PER_BYTE * (double)toast->text.size;
}

static const char *toast_text(const toast_t *toast, double now_s)
{
    return now_s < toast->until_s ? buffer_text(&toast->text) : "";
}

void viewer_toggle_help(viewer_t *viewer)
{
    viewer->help = !viewer->help;
    viewer->hint.until_s = 0;
}

static void write_replay_help(const viewer_t *viewer, buffer_t *out)
{
    buffer_append_text(out, "Drag\tLook around by yourself\n");
    if (!viewer->touch && (viewer->connection.presenter || viewer->alone))
        buffer_append_text(out, "Space\tPause\nPgDn, PgUp\tTen seconds on, or back\n"
                                "[ ]  - =  R  Home\tStep, speed, reverse, restart\n");
}

static void write_touch_help(const viewer_t *viewer, buffer_t *out)
{
    if (viewer->connection.presenter || viewer_is_driving(viewer))
        legend_write_gestures(viewer->shown->scene, out);
    else
        buffer_append_text(
            out, "Drag\tLook around by yourself\nPinch\tNearer, farther\nTwo fingers\tPan\n");
    if (viewer->connection.presenter)
        buffer_append_text(out, "Tap\tHighlight\n");
}

static void write_desk_help(const viewer_t *viewer, buffer_t *out)
{
    if (viewer->connection.presenter || viewer_is_driving(viewer))
        legend_write_help(viewer->shown->scene, out);
    else
        buffer_append_text(out,
                           "Drag, wheel\tLook around by yourself\nEsc\tBack to the presenter\n");
    if (viewer->connection.presenter)
        legend_write_shortcuts(viewer->shown->scene, out);
    if (viewer->connection.presenter && viewer->lesson_keys)
        buffer_append_text(out, "Ctrl+1…9\tSwitch lesson\n");
    buffer_append_text(out, "F11\tFull screen\n");
}

static const char *help_text(viewer_t *viewer)
{
    buffer_truncate(&viewer->scratch, 0);
    if (viewer->shown->lecture.tape.on)
        write_replay_help(viewer, &viewer->scratch);
    else
        (viewer->touch ? write_touch_help : write_desk_help)(viewer, &viewer->scratch);
    buffer_append_text(&viewer->scratch, "?\tClose this list");
    return viewer->scratch.data;
}

/* "" if nothing is on its way. */
static const char *progress_text(viewer_t *viewer, const stage_t *stage, const char *words)
{
    double progress = stage ? stage_progress(stage, &viewer->library) : NAN;
    if (isnan(progress))
        return "";
    buffer_t *text = &viewer->scratch;
    buffer_truncate(text, 0);
    buffer_append_text(text, words);
    buffer_append_number(text, floor(100 * progress), 3);
    buffer_append_text(text, "%");
    return text->data;
}

static const char *centre_text(viewer_t *viewer)
{
    if (viewer_has_failed(viewer))
        return "This scene is damaged, or needs another version of the viewer";
    if (viewer->shown)
        return "";
    const char *progress = progress_text(viewer, viewer->coming, "Loading… ");
    return progress[0]                           ? progress
           : viewer->connection.phase == LINK_UP ? "Loading…"
                                                 : "Connecting…";
}

static const char *hint_text(viewer_t *viewer, double now_s)
{
    bool projected = viewer->screen.projected;
    if (viewer->shown && !viewer->coming && !projected &&
        stage_detail_is_damaged(viewer->shown, &viewer->library))
        return "Full detail is damaged; this is the light version";
    const char *progress = "";
    if (viewer->shown && now_s > viewer->loading_s + UNREMARKED_GAP_S)
        progress = viewer->coming ? progress_text(viewer, viewer->coming, "Loading… ")
                                  : progress_text(viewer, viewer->shown, "Loading full detail… ");
    if (progress[0] || projected || viewer_card(viewer, now_s))
        return progress;
    if (toast_text(&viewer->hint, now_s)[0] || !viewer->shown)
        return toast_text(&viewer->hint, now_s);
    if (!viewer->connection.presenter)
        return "";
    if (viewer->shown->lecture.blank)
        return "The screens are blank.";
    if (viewer->shown->lecture.testing)
        return "Displays are showing the test pattern.";
    return viewer->laser.in_hand ? "Laser: drag to point." : "";
}

static const char *driver_text(viewer_t *viewer)
{
    const lecture_t *lecture = &viewer->shown->lecture;
    if (viewer_is_driving(viewer))
        return viewer->alone ? "" : "You are driving";
    if (!lecture->driver || lecture->blank)
        return "";
    buffer_truncate(&viewer->scratch, 0);
    /* NOLINTNEXTLINE(misc-misleading-bidirectional): END_NAME closes it */
    buffer_append_text(&viewer->scratch, BEGIN_NAME);
    buffer_append_text(&viewer->scratch,
                       lecture->driver_name[0] ? lecture->driver_name : "A student");
    buffer_append_text(&viewer->scratch, END_NAME " is driving");
    return viewer->scratch.data;
}

const card_t *viewer_card(const viewer_t *viewer, double now_s)
{
    /* Whoever scans the pairing code becomes a presenter, so the hall never sees it. */
    if (now_s < viewer->pairing_until_s && !viewer->screen.projected)
        return &viewer->pairing;
    return viewer->shown && viewer->shown->lecture.inviting ? &viewer->shown->invitation : NULL;
}

/* The host to type, the code in two halves, and the head count. */
static const char *card_text(viewer_t *viewer, double now_s)
{
    enum { HALF_CODE = 4, CODE_AND_SLASHES = 2 * HALF_CODE + 2 };
    const card_t *card = viewer_card(viewer, now_s);
    if (card == &viewer->pairing)
        return "Scan with your own phone\nto make it a remote.\nGood once, for two minutes.\nKeep "
               "it off the projector.";
    const char *host = card ? card->link + (starts_with(card->link, "http://") ? 7 : 0) : "";
    if (strlen(host) <= CODE_AND_SLASHES)
        return "";
    const char *code = host + strlen(host) - CODE_AND_SLASHES + 1;
    buffer_t *text = &viewer->scratch;
    buffer_truncate(text, 0);
    buffer_append_text(text, "Scan, or go to\n");
    buffer_append(text, host, (size_t)(code - 1 - host));
    buffer_append_text(text, "\nand enter\n");
    buffer_append(text, code, HALF_CODE);
    buffer_append_text(text, "-");
    buffer_append(text, code + HALF_CODE, HALF_CODE);
    buffer_append_text(text, "\n\n");
    buffer_append_number(
        text, viewer->shown->heads >= 0 && viewer->shown->heads < 1e9 ? viewer->shown->heads : 0,
        9);
    buffer_append_text(text, " joined");
    return text->data;
}

const char *viewer_text(viewer_t *viewer, slot_t slot, double now_s)
{
    bool lost = viewer_status(viewer) == VIEWER_RECONNECTING;
    switch (slot) {
    case SLOT_CENTRE:
        return centre_text(viewer);
    case SLOT_TOP:
        if (lost)
            return now_s > viewer->lost_s + UNREMARKED_GAP_S ? "Reconnecting…" : "";
        return viewer->shown && !viewer_card(viewer, now_s) ? driver_text(viewer) : "";
    case SLOT_CAPTION:
        return viewer->shown && !viewer->shown->lecture.blank && !picture_is_testing(viewer) &&
                       !viewer_card(viewer, now_s)
                   ? viewer->shown->lecture.caption
                   : "";
    case SLOT_CARD:
        return card_text(viewer, now_s);
    case SLOT_NOTICE:
        if (viewer->screen.projected || lost)
            return "";
        return viewer->notice.size ? viewer->notice.data : toast_text(&viewer->error, now_s);
    case SLOT_HINT:
        return lost ? "" : hint_text(viewer, now_s);
    default:
        return viewer->help && viewer->shown && !viewer_card(viewer, now_s) ? help_text(viewer)
                                                                            : "";
    }
}

const char *viewer_describe(viewer_t *viewer)
{
    buffer_t *out = &viewer->scratch;
    const buffer_t *lessons = &viewer->lessons;
    buffer_truncate(out, 0);
    json_begin_object(out, NULL);
    json_begin_array(out, "lessons");
    for (size_t at = 0; at < lessons->size; at += strlen(lessons->data + at) + 1)
        json_put_string(out, NULL, lessons->data + at);
    json_end_array(out);
    if (viewer->shown) {
        json_put_string(out, "name", viewer->shown->name);
        legend_write_widgets(viewer->shown->scene, out);
    }
    json_end_object(out);
    return out->data;
}
