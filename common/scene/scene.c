#include "common/scene/scene.h"

#include <string.h>

#include "common/base/buffer.h"
#include "common/base/maths.h"

bool asset_is(const char *name, const char *extension)
{
    const char *dot = strchr(name, '.');
    return dot && strcmp(dot + 1, extension) == 0;
}

uint32_t scene_find_channel(const scene_t *scene, const char *name)
{
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        if (strcmp(scene_text(scene, scene->channels[i].name), name) == 0)
            return i;
    }
    return SCENE_NONE;
}

/* Reads one "[index]" for each of the node's repeats. */
static uint32_t find_copy(const node_t *node, const char *indices)
{
    uint32_t copy = 0;
    for (int axis = 0; axis < PROGRAM_REPEAT_AXES && node->repeats[axis]; axis++) {
        if (*indices++ != '[')
            return SCENE_NONE;
        const char *digits = indices;
        uint32_t index = 0;
        while (*indices >= '0' && *indices <= '9' && index < SCENE_MAX_NODES)
            index = index * 10 + (uint32_t)(*indices++ - '0');
        bool canonical = indices == digits + 1 || (indices > digits && *digits != '0');
        if (!canonical || *indices++ != ']' || index >= node->repeats[axis])
            return SCENE_NONE;
        copy = copy * node->repeats[axis] + index;
    }
    return *indices ? SCENE_NONE : node->first_id + copy;
}

uint32_t scene_find_id(const scene_t *scene, const char *name)
{
    size_t length = 0;
    while (name[length] && name[length] != '[')
        length++;
    for (uint32_t i = 0; length > 0 && i < scene->node_count; i++) {
        const char *candidate = scene_text(scene, scene->nodes[i].name);
        if (strncmp(candidate, name, length) == 0 && candidate[length] == '\0')
            return find_copy(&scene->nodes[i], name + length);
    }
    return SCENE_NONE;
}

const node_t *scene_node_of(const scene_t *scene, uint32_t id)
{
    const node_t *first = scene->nodes;
    for (uint32_t count = scene->node_count; count > 1; count -= count / 2) {
        if (first[count / 2].first_id <= id)
            first += count / 2;
    }
    return first;
}

void scene_name_copy(const scene_t *scene, const node_t *node, uint32_t copy,
                     char name[SCENE_MAX_COPY_NAME])
{
    buffer_t text = {0};
    const char *base = scene_text(scene, node->name);
    buffer_append(&text, base, strnlen(base, SCENE_MAX_NAME - 1));
    uint32_t stride = node->copies;
    for (int axis = 0; axis < PROGRAM_REPEAT_AXES && node->repeats[axis]; axis++) {
        stride /= node->repeats[axis];
        uint32_t index = copy / stride % node->repeats[axis];
        buffer_append_text(&text, "[");
        buffer_append_number(&text, index, 7);
        buffer_append_text(&text, "]");
    }
    memcpy(name, buffer_text(&text), text.size + 1);
    buffer_free(&text);
}

uint32_t scene_parent_id(const scene_t *scene, const node_t *node, uint32_t copy)
{
    if (node->parent == SCENE_NONE)
        return SCENE_NONE;
    const node_t *parent = &scene->nodes[node->parent];
    return parent->first_id + copy / (node->copies / parent->copies);
}

double channel_limit(const channel_t *channel, double value)
{
    if (!channel->wraps)
        return maths_clamp(isnan(value) ? 0 : value, channel->min, channel->max);
    if (value >= channel->min && value < channel->max)
        return value;
    double wrapped = channel->min + maths_mod(value - channel->min, channel->max - channel->min);
    /* Rounding can leave a value just short of a whole turn at, or past, either end. */
    return wrapped >= channel->min && wrapped < channel->max ? wrapped : channel->min;
}

double channel_difference(const channel_t *channel, double from, double to)
{
    double span = channel->max - channel->min;
    return channel->wraps ? maths_mod(to - from + span / 2, span) - span / 2 : to - from;
}
