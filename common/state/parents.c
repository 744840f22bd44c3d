#include "common/state/parents.h"

#include <string.h>

#include "common/base/json_writer.h"

typedef struct {
    char node[SCENE_MAX_COPY_NAME];
    char to[SCENE_MAX_COPY_NAME];
} move_t;

static size_t count_of(const parents_t *parents)
{
    return BUFFER_COUNT(&parents->moves, move_t);
}

static move_t *move_at(const parents_t *parents, size_t index)
{
    return &BUFFER_ITEMS(&parents->moves, move_t)[index];
}

void parents_free(parents_t *parents)
{
    buffer_free(&parents->moves);
}

void parents_copy(const parents_t *from, parents_t *to)
{
    buffer_truncate(&to->moves, 0);
    buffer_append(&to->moves, from->moves.data, from->moves.size);
}

bool parents_equal(const parents_t *a, const parents_t *b)
{
    return buffer_equals(&a->moves, &b->moves);
}

bool parents_put(parents_t *parents, const char *node, const char *to)
{
    size_t index = 0;
    while (index < count_of(parents) && strcmp(move_at(parents, index)->node, node) != 0)
        index++;
    move_t move = {0};
    if (index == PARENTS_MAX || strlen(node) >= sizeof move.node || strlen(to) >= sizeof move.to)
        return false;

    memcpy(move.node, node, strlen(node) + 1);
    memcpy(move.to, to, strlen(to) + 1);
    if (index == count_of(parents))
        buffer_extend(&parents->moves, sizeof move);
    *move_at(parents, index) = move;
    return true;
}

static bool attach(const move_t *move, bool detach, pose_t *pose)
{
    uint32_t id = scene_find_id(pose->scene, move->node);
    bool root = detach || !move->to[0];
    uint32_t parent = root ? SCENE_NONE : scene_find_id(pose->scene, move->to);
    return id != SCENE_NONE && (root || parent != SCENE_NONE) && pose_set_parent(pose, id, parent);
}

bool parents_apply(const parents_t *parents, pose_t *pose)
{
    pose_reset_parents(pose);
    /* All are detached first: taken one by one, sound moves can pass through a cycle. */
    bool sound = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; sound && i < count_of(parents); i++)
            sound = attach(move_at(parents, i), pass == 0, pose);
    }
    if (!sound)
        pose_reset_parents(pose);
    return sound;
}

void parents_write(const parents_t *parents, buffer_t *out)
{
    if (count_of(parents) == 0)
        return;
    json_begin_object(out, "parents");
    for (size_t i = 0; i < count_of(parents); i++) {
        const move_t *move = move_at(parents, i);
        json_put_string(out, move->node, move->to[0] ? move->to : NULL);
    }
    json_end_object(out);
}

void parents_read(const json_t *message, parents_t *parents)
{
    buffer_truncate(&parents->moves, 0);
    JSON_FOR_EACH (member, json_get(message, "parents")) {
        const char *to = json_string(member);
        if (json_key(member))
            parents_put(parents, json_key(member), to ? to : "");
    }
}
