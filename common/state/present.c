#include "common/state/present.h"

#include "common/base/json_writer.h"

void present_free(present_t *present)
{
    parents_free(&present->parents);
}

void present_begin_state(const present_t *present, double lead_s, bool for_wall, buffer_t *out)
{
    json_begin_message(out, "state");
    json_put_string(out, "name", present->name);
    json_put_string(out, "scene", present->scene);
    json_put_number(out, "lead", lead_s);
    protocol_write_first_courses(&present->state, present->channel_count, out);
    parents_write(&present->parents, out);
    lecture_write(&present->lecture, for_wall, out);
    if (present->spot.on)
        spot_write(&present->spot, out);
}

unsigned present_receive(present_t *present, const json_t *message)
{
    const json_t *pointer = json_get(message, "pointer");
    bool whole = json_is_text(json_get(message, "type"), "state");
    if (whole) {
        size_t count = json_count(json_get(message, "courses"));
        present->state = (state_t){0};
        present->channel_count = count < CHANNEL_MAX ? (uint32_t)count : CHANNEL_MAX;
        json_copy_text(json_get(message, "name"), present->name, sizeof present->name);
        json_copy_text(json_get(message, "scene"), present->scene, sizeof present->scene);
        parents_read(message, &present->parents);
        lecture_read(message, &present->lecture);
    }
    if (whole || pointer)
        spot_read(pointer, &present->spot);
    protocol_read_courses(message, &present->state);
    return (whole ? NEWS_ALL : 0U) | (whole || pointer ? NEWS_SPOT : 0U);
}
