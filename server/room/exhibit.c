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
        failure_t unused;
        if (authority->show != own)
            authority_switch(authority, own->name, now_s, &unused);
        authority_cue(
            authority,
            authority->looping ? authority->lecture.cue % authority->lecture.cue_count : 0, now_s);
        authority->looping = true;
        authority->acted_s = now_s;
    }
    return authority->acted_s + wait_s(authority);
}
