/* Which words stand over the picture, and where. Each shell draws them in its own way. */
#include <math.h>
#include <string.h>

#include "client/core/legend.h"
#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"

#define TOAST_S 5.0
#define READING_S_PER_BYTE 0.04
#define UNREMARKED_GAP_S                                                     \
    0.3 /* a connection or a download that is this quick is not worth a word \
         */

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

static const char *help_text(viewer_t *viewer)
{
    buffer_t *text = &viewer->scratch;
    buffer_truncate(text, 0);
    if (viewer->connection.presenter)
        legend_write_help(viewer->shown->scene, text);
    else
        buffer_append_text(text, "Watching\tThe presenter has the controls\n");
    if (viewer->connection.presenter && viewer->lesson_keys)
        buffer_append_text(text, "Ctrl+1…9\tSwitch lesson\n");
    buffer_append_text(text, "F11\tFull screen\n?\tClose this list");
    return text->data;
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

static const char *hint_text(viewer_t *viewer, bool projected, double now_s)
{
    if (viewer->shown && !viewer->coming && !projected &&
        stage_detail_is_damaged(viewer->shown, &viewer->library))
        return "Full detail is damaged; this is the light version";
    const char *progress = "";
    if (viewer->shown && now_s > viewer->loading_s + UNREMARKED_GAP_S)
        progress = viewer->coming ? progress_text(viewer, viewer->coming, "Loading… ")
                                  : progress_text(viewer, viewer->shown, "Loading full detail… ");
    return progress[0] || projected ? progress : toast_text(&viewer->hint, now_s);
}

const char *viewer_text(viewer_t *viewer, slot_t slot, bool projected, double now_s)
{
    bool lost = viewer_status(viewer) == VIEWER_RECONNECTING;
    switch (slot) {
    case SLOT_CENTRE:
        return centre_text(viewer);
    case SLOT_TOP:
        return lost && now_s > viewer->lost_s + UNREMARKED_GAP_S ? "Reconnecting…" : "";
    case SLOT_NOTICE:
        if (projected || lost)
            return "";
        return viewer->notice.size ? viewer->notice.data : toast_text(&viewer->error, now_s);
    case SLOT_HINT:
        return lost ? "" : hint_text(viewer, projected, now_s);
    default:
        return viewer->help && viewer->shown ? help_text(viewer) : "";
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
