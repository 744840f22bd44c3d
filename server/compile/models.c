/* Grafts an imported model's outline under a node. Its nodes become the scene's own, so that they
 * are reported, moved and repeated like any other. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/compile/color.h"
#include "server/compile/nodes.h"

typedef struct {
    compiler_t *compiler;
    const node_source_t *source;
    const buffer_t *outline;
    const imported_t *model;
    uint32_t first_node; /* in the scene */
    uint32_t first_bone;
    expr_t tint[4];
} graft_t;

/* A model's node that is yet to be named. */
typedef struct {
    uint32_t node;
    const char *name;
} unnamed_t;

#define COUNT_IN(buffer, type) ((uint32_t)BUFFER_COUNT(buffer, type))

static bool read_shared(compiler_t *compiler, const json_t *value, expr_t *out)
{
    if (!read_formula(compiler, value, out))
        return false;
    if (expr_uses(&compiler->graph, *out) & USES_AXIS)
        return refuse(compiler, value, "this cannot depend on an index: every copy plays alike");
    return true;
}

static bool refuse_clip(const graft_t *graft, const json_t *value)
{
    buffer_t names = {0};
    for (size_t i = 0; i < BUFFER_COUNT(&graft->outline[BUNDLE_CLIPS], uint32_t); i++) {
        buffer_append_text(&names, i ? ", " : "");
        buffer_append_text(&names, outline_clip_name(graft->outline, i));
    }
    bool refused =
        names.size
            ? refuse(graft->compiler, value,
                     "expected a clip's name (%.400s), its number from 0, or a formula", names.data)
            : refuse(graft->compiler, value, "this model has no animation");
    buffer_free(&names);
    return refused;
}

/* A name, a number, a formula, or false for the rest pose. */
static bool read_clip(const graft_t *graft, uint32_t clip_count, expr_t *out)
{
    compiler_t *compiler = graft->compiler;
    const json_t *value = graft->source->found[NODE_CLIP];
    size_t named =
        json_string(value) ? outline_find_clip(graft->outline, json_string(value)) : SIZE_MAX;
    if (named != SIZE_MAX || json_type(value) == JSON_FALSE) {
        *out = expr_constant(&compiler->graph, named != SIZE_MAX ? (double)named : -1);
        return true;
    }
    if (!value)
        return true;
    if (clip_count == 0 || !read_formula(compiler, value, out))
        return refuse_clip(graft, value);
    double number = expr_uses(&compiler->graph, *out) ? 0 : expr_value(&compiler->graph, *out);
    return number >= 0 && number < clip_count ? read_shared(compiler, value, out)
                                              : refuse_clip(graft, value);
}

static bool add_rig(const graft_t *graft)
{
    compiler_t *compiler = graft->compiler;
    const buffer_t *numbers = &graft->outline[BUNDLE_NUMBERS];
    rig_t rig = {
        .clip = EXPR_ZERO,
        .time = expr_channel(&compiler->graph, CHANNEL_TIME),
        .durations = COUNT_IN(&compiler->numbers, float),
        .clip_count = COUNT_IN(&graft->outline[BUNDLE_CLIPS], uint32_t),
    };
    const json_t *time = graft->source->found[NODE_TIME];
    if (time && rig.clip_count == 0)
        return refuse_clip(graft, time);
    if (!read_clip(graft, rig.clip_count, &rig.clip) || !read_shared(compiler, time, &rig.time))
        return false;
    rig.clip = emit(&compiler->shared, rig.clip);
    rig.time = emit(&compiler->shared, rig.clip_count ? rig.time : EXPR_ZERO);
    buffer_append(&compiler->rigs, &rig, sizeof rig);
    buffer_append(&compiler->numbers, numbers->data, numbers->size);

    for (size_t i = 0; i < BUFFER_COUNT(&graft->outline[BUNDLE_TRACKS], track_t); i++) {
        track_t *track = BUFFER_PUSH(&compiler->tracks, track_t);
        *track = BUFFER_ITEMS(&graft->outline[BUNDLE_TRACKS], track_t)[i];
        track->first += rig.durations;
    }
    for (size_t i = 0; i < BUFFER_COUNT(&graft->outline[BUNDLE_BONES], bone_t); i++) {
        bone_t *bone = BUFFER_PUSH(&compiler->bones, bone_t);
        *bone = BUFFER_ITEMS(&graft->outline[BUNDLE_BONES], bone_t)[i];
        bone->node += graft->first_node;
    }
    return true;
}

static bool read_up(const graft_t *graft, uint32_t *z_up)
{
    static const char *const axes[] = {"y", "z"};
    const json_t *value = graft->source->found[NODE_UP];
    if (!read_word(graft->compiler, value, KEYS(axes), z_up))
        return false;
    if (*z_up && graft->model->declares_up) {
        compiler_warn(graft->compiler, value, UP_IS_DECLARED);
        *z_up = false;
    }
    return true;
}

static void turn_z_up(limb_t *limb)
{
    for (int column = 0; column < 4; column++) {
        float y = limb->rest[column][1];
        limb->rest[column][1] = limb->rest[column][2];
        limb->rest[column][2] = 0 - y;
    }
}

static bool add_nodes(const graft_t *graft, uint32_t holder, uint32_t first_track, bool z_up)
{
    compiler_t *compiler = graft->compiler;
    const buffer_t *nodes = &graft->outline[BUNDLE_NODES];
    node_t node = BUFFER_ITEMS(&compiler->nodes, node_t)[holder];
    if (compiler->id_count + (uint64_t)node.copies * (COUNT_IN(nodes, outline_node_t) + 1) >
        SCENE_MAX_NODES)
        return refuse(compiler, graft->source->object,
                      "with its model's, the scene passes the limit of %d nodes", SCENE_MAX_NODES);

    /* A limb's transform comes from its rig, so its refs are only placeholders. */
    uint32_t one = emit(&compiler->shared, EXPR_ONE);
    node.name = node.label = node.transcript = 0;
    node.program = (program_t){0};
    node.visible = one;
    for (int i = 0; i < 3; i++)
        node.position[i] = node.rotation[i] = node.scale[i] = one;

    /* The axis is turned above the model's root, which a clip may move. */
    for (uint32_t i = z_up ? 0 : 1; i <= COUNT_IN(nodes, outline_node_t); i++) {
        outline_node_t given = {.parent = UINT32_MAX,
                                .limb.rest = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        if (i > 0)
            given = BUFFER_ITEMS(nodes, outline_node_t)[i - 1];
        else
            turn_z_up(&given.limb);
        uint32_t index = COUNT_IN(&compiler->nodes, node_t);
        given.limb.rig = COUNT_IN(&compiler->rigs, rig_t) - 1;
        given.limb.first_track += first_track;
        buffer_append(&compiler->limbs, &given.limb, sizeof given.limb);

        node.limb = COUNT_IN(&compiler->limbs, limb_t);
        node.parent = given.parent == UINT32_MAX ? index - 1 : graft->first_node + given.parent;
        node.first_id = compiler->id_count;
        compiler->id_count += node.copies;
        buffer_append(&compiler->nodes, &node, sizeof node);
        if (given.name)
            *BUFFER_PUSH(&compiler->unnamed, unnamed_t) =
                (unnamed_t){index, outline_text(graft->outline, given.name)};
    }
    return true;
}

static bool add_part(const graft_t *graft, const outline_part_t *given)
{
    compiler_t *compiler = graft->compiler;
    look_t look = {.shape = SHAPE_MODEL, .tiling = {1, 1}, .material = given->material};
    part_t part = {.node = graft->first_node + given->node, .size = {EXPR_ONE, EXPR_ONE, EXPR_ONE}};
    look.piece = (piece_t){.asset = compiler_asset(compiler, graft->model, 1), .mesh = given->mesh};
    memcpy(look.piece.origin, given->origin, sizeof given->origin);
    if (given->deforms) {
        look.piece.deforms = true;
        look.piece.node = part.node;
        look.piece.first_bone = graft->first_bone + given->first_bone;
        look.piece.bone_count = given->bone_count;
    }
    for (map_t map = 0; map < MAP_COUNT; map++)
        look.material.maps[map].asset =
            compiler_asset(compiler, graft->model, given->material.maps[map].asset);

    /* Only a blended material's opacity shows; a masked one's counts toward its cutoff. */
    if (look.material.alpha == ALPHA_MASK)
        look.material.cutoff /= given->color[3];
    for (int i = 0; i < 4; i++) {
        double level = i < 3 || look.material.alpha == ALPHA_BLEND ? given->color[i] : 1;
        part.color[i] = expr_with(&compiler->graph, OP_MULTIPLY, graft->tint[i], level);
    }
    return compiler_add_part(compiler, graft->source->object, part, &look);
}

bool compile_model(compiler_t *compiler, const node_source_t *source, uint32_t node)
{
    graft_t graft = {compiler, source, .tint = {EXPR_ONE, EXPR_ONE, EXPR_ONE, EXPR_ONE}};
    uint32_t z_up = false;
    if (!read_import(compiler, source->found[NODE_MODEL], IMPORT_MODEL, &graft.model) ||
        !read_up(&graft, &z_up) || !read_color(compiler, source->found[NODE_COLOR], graft.tint) ||
        !read_level(compiler, source->found[NODE_OPACITY], &graft.tint[3]))
        return false;
    graft.outline = graft.model->outline;
    graft.first_node = node + 1 + z_up;
    graft.first_bone = COUNT_IN(&compiler->bones, bone_t);
    uint32_t first_track = COUNT_IN(&compiler->tracks, track_t);
    if (!add_rig(&graft) || !add_nodes(&graft, node, first_track, z_up))
        return false;

    const buffer_t *parts = &graft.outline[BUNDLE_PARTS];
    for (size_t i = 0; i < BUFFER_COUNT(parts, outline_part_t); i++) {
        if (!add_part(&graft, &BUFFER_ITEMS(parts, outline_part_t)[i]))
            return false;
    }
    return true;
}

/* `twins` counts, for each name that is taken, the nodes that have asked for it since. */
static void name_node(compiler_t *compiler, const unnamed_t *unnamed, uint32_t *twins)
{
    char name[SCENE_MAX_NAME];
    snprintf(name, sizeof name, "%s", unnamed->name);
    for (uint32_t first = UINT32_MAX;;) {
        uint32_t offset = compiler_text(compiler, name);
        uint32_t known = compiler->node_names.count;
        uint32_t number = intern_add(&compiler->node_names, &offset, sizeof offset);
        if (number == known) {
            BUFFER_ITEMS(&compiler->nodes, node_t)[unnamed->node].name = offset;
            return;
        }
        first = first == UINT32_MAX ? number : first;
        snprintf(name, sizeof name, "%.*s.%u", SCENE_MAX_NAME - 12, unnamed->name,
                 2 + twins[first]++);
    }
}

void name_model_nodes(compiler_t *compiler)
{
    size_t count = BUFFER_COUNT(&compiler->unnamed, unnamed_t);
    uint32_t *twins = memory_alloc(compiler->node_names.count + count, sizeof *twins);
    for (size_t i = 0; i < count; i++)
        name_node(compiler, &BUFFER_ITEMS(&compiler->unnamed, unnamed_t)[i], twins);
    free(twins);
}
