/* The messages that run a lecture. */
#include <math.h>

#include "server/room/call.h"
#include "server/room/direction.h"

static bool require_socket(const call_t *call)
{
    return call->session || fail(call->err, "this is for a WebSocket, not a POST");
}

bool run_parent(const call_t *call)
{
    char node[SCENE_MAX_COPY_NAME];
    char to[SCENE_MAX_COPY_NAME];
    bool root = call_is_null(call, "to");
    return call_read_text(call, "node", node, sizeof node) &&
           (root || call_read_text(call, "to", to, sizeof to)) &&
           authority_set_parent(call->authority, node, root ? NULL : to, call->now_s, call->err);
}

bool run_lesson(const call_t *call)
{
    char name[SCENE_MAX_NAME];
    return call_read_text(call, "name", name, sizeof name) &&
           authority_switch(call->authority, name, call->now_s, call->err);
}

bool run_cue(const call_t *call)
{
    const json_t *to = json_get(call->message, "to");
    lecture_t lecture = *authority_lecture(call->authority);
    bool next = json_is_text(to, "next");
    bool step = next || json_is_text(to, "previous");
    if (authority_player(call->authority)) {
        if (!step)
            return fail(call->err, "to: in a replay, expected \"next\" or \"previous\"");
        player_obey(authority_player(call->authority), call->message, call->now_s);
        authority_tick(call->authority, call->now_s);
        return true;
    }
    double index = step ? (double)lecture.cue - (next ? 0 : 2) : json_number(to);
    if (index >= 0 && index < lecture.cue_count && index == floor(index))
        authority_cue(call->authority, (size_t)index, call->now_s);
    else if (!step && lecture.cue_count == 0)
        return fail(call->err, "to: this scene has no cues");
    else if (!step)
        return fail(call->err, "to: expected \"next\", \"previous\" or an index from 0 to %u",
                    lecture.cue_count - 1);
    return true;
}

bool run_save(const call_t *call)
{
    char caption[LECTURE_MAX_CAPTION] = "";
    if ((json_get(call->message, "caption") &&
         !call_read_text(call, "caption", caption, sizeof caption)) ||
        !authority_save_cue(call->authority, caption, call->now_s, call->err))
        return false;
    call->room->notes_stale = true;
    return true;
}

bool run_point(const call_t *call)
{
    spot_t spot;
    if (!spot_read(json_get(call->message, "pointer"), &spot) ||
        (spot.on && spot.id >= call->scene->id_count))
        return fail(call->err, "pointer: expected null, or [id, x, y, z] with the id of a node");
    authority_point(call->authority, &spot, call->now_s);
    return true;
}

bool run_recall(const call_t *call)
{
    lecture_t lecture = *authority_lecture(call->authority);
    lecture.recalls++;
    return call_set_lecture(call, &lecture);
}

bool run_lock(const call_t *call)
{
    lecture_t lecture = *authority_lecture(call->authority);
    return call_require(call, "on") &&
           field_flag(call->message, "on", &lecture.locked, call->err) &&
           call_set_lecture(call, &lecture);
}

bool run_grant(const call_t *call)
{
    double id = json_number(json_get(call->message, "id"));
    if (!(id >= 1 && id <= UINT32_MAX && id == floor(id)))
        return fail(call->err, "id: expected a viewer's id, from its welcome");
    authority_note_input(call->authority, call->now_s);
    return audience_grant(call->room, (uint32_t)id, call->now_s, call->err);
}

bool run_revoke(const call_t *call)
{
    audience_revoke(call->room, call->now_s);
    return true;
}

bool run_restore(const call_t *call)
{
    audience_revoke(call->room, call->now_s);
    authority_restore(call->authority, call->now_s);
    return true;
}

bool run_pair(const call_t *call)
{
    bool on = true;
    if (!require_socket(call) || !field_flag(call->message, "on", &on, call->err))
        return false;
    if (on)
        audience_offer_pairing(call->session, call->now_s);
    else
        audience_end_pairing(call->room, false);
    return true;
}

bool run_hand(const call_t *call)
{
    bool up = false;
    if (!require_socket(call) || !call_require(call, "up") ||
        !field_flag(call->message, "up", &up, call->err) ||
        !audience_name(call->session, json_get(call->message, "name"), call->err))
        return false;
    audience_raise_hand(call->session, up && !call->controller->presenter);
    return true;
}

bool run_watch(const call_t *call)
{
    bool on = true;
    if (!require_socket(call) || !call_require(call, "on") ||
        !field_flag(call->message, "on", &on, call->err))
        return false;
    session_set_watching(call->session, on);
    return true;
}
