/* Which words stand over the picture, and where. Each shell draws them in its own way. */
#include <string.h>

#include "client/core/legend.h"
#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"

#define TOAST_S 5.0
#define UNREMARKED_GAP_S 0.3 /* a connection that is back this soon is not worth a word */

void toast_show(toast_t *toast, const char *text, double now_s)
{
    buffer_truncate(&toast->text, 0);
    buffer_append_text(&toast->text, text);
    toast->until_s = now_s + TOAST_S;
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
    buffer_append_text(text, "F11\tFull screen\n?\tClose this list");
    return text->data;
}

static const char *centre_text(const viewer_t *viewer)
{
    if (viewer_has_failed(viewer))
        return "This scene needs another version of the viewer";
    if (viewer->shown)
        return "";
    return viewer->connection.phase == LINK_UP ? "Loading…" : "Connecting…";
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
        return projected || lost ? "" : toast_text(&viewer->hint, now_s);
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
