#include "server/room/change.h"

#include "common/base/json_writer.h"

void change_apply(const change_t *change, present_t *present)
{
    if (change->show) {
        memcpy(present->name, change->show->name, sizeof present->name);
        memcpy(present->scene, change->show->scene_asset->name, sizeof present->scene);
        present->channel_count = change->show->scene->channel_count;
    }
    if (change->lecture)
        present->lecture = *change->lecture;
    if (change->spot)
        present->spot = *change->spot;
    if (change->parents)
        parents_copy(change->parents, &present->parents);
    for (uint32_t i = 0; i < CHANNEL_MAX; i++) {
        if (change->state->changed[i])
            present->state.courses[i] = change->state->courses[i];
    }
}

void change_begin_message(const change_t *change, const present_t *after, buffer_t *out)
{
    if (change_is_whole(change)) {
        present_begin_state(after, 0, true, out);
        return;
    }
    json_begin_message(out, "change");
    protocol_write_courses(change->state, out);
    if (change->spot)
        spot_write(change->spot, out);
}

change_t change_of_news(const present_t *present, unsigned news, const show_t *show, double now_s)
{
    return (change_t){
        .show = show,
        .parents = news & NEWS_ALL ? &present->parents : NULL,
        .state = &present->state,
        .lecture = news & NEWS_ALL ? &present->lecture : NULL,
        .spot = news ? &present->spot : NULL,
        .now_s = now_s,
    };
}
