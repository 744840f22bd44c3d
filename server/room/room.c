#include "server/room/room.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/room/command.h"
#include "server/room/internal.h"
#include "server/room/report.h"

static void apply_change(void *context, const change_t *change)
{
    room_t *room = context;
    room->notes_stale |= change->show != NULL;
    mirror_apply(room->mirror, change);
    const change_sink_t *taps = BUFFER_ITEMS(&room->taps, change_sink_t);
    for (size_t i = 0; i < BUFFER_COUNT(&room->taps, change_sink_t); i++)
        taps[i].apply(taps[i].context, change);
}

void room_tap(room_t *room, change_sink_t sink, double now_s)
{
    change_t whole = mirror_whole(room->mirror, now_s);
    *BUFFER_PUSH(&room->taps, change_sink_t) = sink;
    sink.apply(sink.context, &whole);
}

void room_replay(room_t *room, const recording_t *recording, double now_s)
{
    authority_replay(room->authority, recording, now_s);
}

static failure_t first_warning(const show_t *show)
{
    const buffer_t *warnings = &show->compiled.warnings;
    size_t count = BUFFER_COUNT(warnings, failure_t);
    failure_t notice = count ? *BUFFER_ITEMS(warnings, failure_t) : (failure_t){0};
    if (count > 1)
        failure_set(&notice, "%s (and %zu more, which `scenecast check` lists)", notice.message,
                    count - 1);
    return notice;
}

room_t *room_create_empty(const pass_t *pass)
{
    room_t *room = memory_alloc(1, sizeof *room);
    room->pass = *pass;
    room->mirror = mirror_create();
    TAILQ_INIT(&room->hands);
    return room;
}

room_t *room_create(show_t *show, const pass_t *pass, uint32_t epoch, double now_s)
{
    room_t *room = room_create_empty(pass);
    room->notice = first_warning(show);
    room->notice_is_warning = true;
    room->authority = authority_create(show, (change_sink_t){apply_change, room}, now_s);

    char link[CARD_MAX_LINK];
    snprintf(link, sizeof link, "%s/%s/", pass->origin, pass->code);
    room_begin_epoch(room, epoch, 0, link);
    return room;
}

void room_destroy(room_t *room)
{
    mirror_destroy(room->mirror);
    if (room->authority)
        authority_destroy(room->authority);
    buffer_free(&room->taps);
    buffer_free(&room->transforms);
    buffer_free(&room->scratch);
    free(room);
}

static bool publish(room_t *room, lane_t lane, double now_s)
{
    if (now_s < mirror_due(room->mirror, lane))
        return false;
    mirror_publish(room->mirror, lane, now_s);
    for (session_t *at = LIST_FIRST(&room->lanes[lane]); at; at = LIST_NEXT(at, in_lane)) {
        if (!at->away)
            at->wake(at->connection);
    }
    return room->lane_sizes[lane] > 0;
}

/* The time that a report took earns no allowance, or a slow machine would never ration them. */
static void note_end_of_report(room_t *room, double now_s)
{
    if (room->has_just_reported)
        room->reports.at_s = now_s;
    room->has_just_reported = false;
}

double room_tick(room_t *room, double now_s)
{
    note_end_of_report(room, now_s);
    double due_s = INFINITY;
    for (session_t *at = LIST_FIRST(&room->timed); at; at = LIST_NEXT(at, in_timed))
        due_s = maths_min(due_s, session_tick(at, now_s));
    if (room->authority)
        due_s = maths_min(due_s, authority_tick(room->authority, now_s));
    if (room->authority && authority_is_looping(room->authority))
        audience_revoke(room, now_s);
    due_s = maths_min(due_s, audience_tick(room, now_s));
    const change_sink_t *taps = BUFFER_ITEMS(&room->taps, change_sink_t);
    for (size_t i = 0; i < BUFFER_COUNT(&room->taps, change_sink_t); i++)
        due_s = maths_min(due_s, taps[i].tick ? taps[i].tick(taps[i].context, now_s) : INFINITY);

    /* Displays get a round of writing to themselves; the audience's follows at once. */
    if (!publish(room, LANE_DISPLAY, now_s))
        publish(room, LANE_AUDIENCE, now_s);
    for (lane_t lane = 0; lane < LANE_COUNT; lane++)
        due_s = maths_min(due_s, mirror_due(room->mirror, lane));
    return due_s;
}

static void notify_presenters(room_t *room, failure_t notice, bool is_warning)
{
    bool news = notice.message[0] || room->notice.message[0];
    room->notice = notice;
    room->notice_is_warning = is_warning;
    for (session_t *at = LIST_FIRST(&room->timed); news && at; at = LIST_NEXT(at, in_timed))
        session_send_notice(at);
}

void room_reload(room_t *room, show_t *show, const failure_t *why_not, double now_s)
{
    notify_presenters(room, show ? first_warning(show) : *why_not, show != NULL);
    if (show)
        authority_reload(room->authority, show, now_s);
}

void room_present(room_t *room, show_t *show, double now_s)
{
    notify_presenters(room, first_warning(show), true);
    audience_revoke(room, now_s);
    authority_present(room->authority, show, now_s);
    authority_note_input(room->authority, now_s);
}

void room_set_page_build(room_t *room, const char *build)
{
    room->page_build = build;
}

void room_wake(room_t *room)
{
    for (session_t *at = LIST_FIRST(&room->everyone); at; at = LIST_NEXT(at, in_everyone))
        session_send_reply(at, session_begin_reply(at, "slept"));
}

bool room_takes_models(const room_t *room)
{
    return room->authority && !authority_player(room->authority);
}

const char *room_name(const room_t *room)
{
    return mirror_show(room->mirror)->name;
}

uint32_t room_epoch(const room_t *room)
{
    return room->epoch;
}

const pass_t *room_pass(const room_t *room)
{
    return &room->pass;
}

const char *room_state_folder(const room_t *room)
{
    return authority_own_show(room->authority)->state;
}

answer_t room_find_asset(const room_t *room, const char *name, asset_t **asset, double now_s)
{
    *asset = assets_find(&mirror_show(room->mirror)->assets, name);
    if (*asset || room->authority)
        return *asset ? ANSWER_YES : ANSWER_NO;
    return room->upstream.find_asset(room->upstream.context, name, asset, now_s);
}

double room_server_time(const room_t *room, double now_s)
{
    return room->authority ? now_s : room->upstream.server_time(room->upstream.context, now_s);
}

void room_count_heads(room_t *room)
{
    mirror_set_audience(room->mirror, room->lane_sizes[LANE_AUDIENCE]);
    mirror_set_heads(room->mirror, room->lane_sizes[LANE_AUDIENCE] + room->elsewhere.audience);
}

const char *room_scene_name(const room_t *room)
{
    return mirror_show(room->mirror)->scene_asset->name;
}

bool room_report(room_t *room, bool trusted, double now_s, buffer_t *out)
{
    /* A small one costs no more than any other request. Large ones get about a tenth of a core. */
    enum { SMALL_BYTES = 64 << 10, BYTES_PER_S = 10 << 20, BURST_BYTES = 3 << 20 };
    note_end_of_report(room, now_s);
    if (!trusted && !allowance_is_left(&room->reports, BYTES_PER_S, BURST_BYTES, now_s))
        return false;
    report_state(room->mirror, room->viewer_count + room->elsewhere.viewers,
                 room_server_time(room, now_s), out);
    room->reports.used += !trusted && out->size > SMALL_BYTES ? (double)out->size : 0;
    room->has_just_reported = true;
    return true;
}

bool room_command(room_t *room, const char *text, size_t size, double now_s, failure_t *err)
{
    json_t *message = command_parse(text, size, err);
    bool applied = message && command_run(room, NULL, message, now_s, err);
    json_free(message);
    return applied;
}

answer_t room_post(room_t *room, post_t *post, double now_s, failure_t *err)
{
    if (!room->authority)
        return room->upstream.post(room->upstream.context, post, now_s, err);
    if (!pass_matches(room->pass.key, post->key))
        return ANSWER_FORBIDDEN;
    return room_command(room, buffer_text(post->body), post->body->size, now_s, err) ? ANSWER_YES
                                                                                     : ANSWER_NO;
}
