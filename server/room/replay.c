/* An authority that passes on a recording. What concerns the room, such as the join code, is still
 * its own. */
#include "server/room/authority_state.h"

void authority_replay(authority_t *authority, const recording_t *recording, double now_s)
{
    authority->recording = recording;
    player_init(&authority->player, recording_reel(recording), now_s);
    replay_tick(authority, now_s);
}

player_t *authority_player(authority_t *authority)
{
    return authority->recording ? &authority->player : NULL;
}

static bool is_showing(const show_t *show, const present_t *present)
{
    return strcmp(show->scene_asset->name, present->scene) == 0 &&
           strcmp(show->name, present->name) == 0;
}

double replay_tick(authority_t *authority, double now_s)
{
    player_t *player = &authority->player;
    present_t *present = &player->present;
    unsigned news = player_advance(player, now_s);
    if (!news && !memchr(present->state.changed, true, CHANNEL_MAX))
        return player->due_s;

    show_t *old = authority->show;
    show_t *show = news & NEWS_ALL && !is_showing(old, present)
                       ? recording_show(authority->recording, present)
                       : NULL;
    authority->show = show ? show : old;
    authority->state = present->state;
    memset(present->state.changed, false, CHANNEL_MAX);
    change_t change = change_of_news(present, news, show, now_s);
    if (change.lecture) {
        lecture_t house = authority->lecture;
        authority->lecture = present->lecture;
        lecture_copy_house(&house, &authority->lecture);
        /* Where damage has taken a scene, nothing is better than the wrong one. */
        authority->lecture.blank |= !show && !is_showing(old, present);
        change.lecture = &authority->lecture;
    }
    authority_announce(authority, change, now_s);
    if (show && old != authority->own)
        show_destroy(old);
    return player->due_s;
}
