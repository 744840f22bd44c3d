/* An unattended scene: it loops its cues, waits while someone uses it, and then goes on. */
#include "server/compile/cues.h"
#include "server/room/authority_state.h"
#include "server/room/direction.h"

void authority_note_input(authority_t *authority, double now_s)
{
    authority->looping = false;
    authority->acted_s = now_s;
}

bool authority_is_looping(const authority_t *authority)
{
    return authority->looping;
}

static double wait_s(const authority_t *authority)
{
    const compiled_t *own = &authority->own->compiled;
    uint32_t cue = authority->lecture.cue;
    if (!authority->looping)
        return own->loop.idle_s;
    double own_s = cue > 0 ? BUFFER_ITEMS(&own->cues, cue_t)[cue - 1].seconds : 0;
    return own_s > 0 ? own_s : own->loop.every_s;
}

static void begin_loop(authority_t *authority, double now_s)
{
    failure_t unused;
    if (authority->show != authority->own)
        authority_switch(authority, authority->own->name, now_s, &unused);
    /* A cue leaves the clock alone unless it mentions it, and a visitor may have stopped it. */
    const scene_t *scene = authority->show->scene;
    for (uint32_t i = CHANNEL_SPEED; i <= CHANNEL_PAUSED; i++)
        state_set(&authority->state, scene, i, scene->channels[i].initial, course_stamp(now_s));
    authority_cue(authority, 0, now_s);
}

double exhibit_tick(authority_t *authority, double now_s)
{
    const show_t *own = authority->own;
    if (own->compiled.loop.every_s == 0)
        return INFINITY;
    if (authority->looping && authority->show != own)
        authority_note_input(authority, now_s);
    for (controller_t *at = LIST_FIRST(&authority->controllers); at; at = LIST_NEXT(at, link)) {
        if (controller_is_holding(at))
            authority_note_input(authority, now_s);
    }
    if (now_s >= authority->acted_s + wait_s(authority)) {
        if (authority->looping)
            authority_cue(authority, authority->lecture.cue % authority->lecture.cue_count, now_s);
        else
            begin_loop(authority, now_s);
        authority->looping = true;
        authority->acted_s = now_s;
    }
    return authority->acted_s + wait_s(authority);
}
