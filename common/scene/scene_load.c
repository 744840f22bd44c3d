/* Checks a published scene once, so that nothing after it needs a bounds check. */
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/scene/scene.h"

_Static_assert(sizeof(scene_header_t) % 8 == 0, "the first section must be aligned");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are used in place");

static bool locate_sections(scene_t *scene)
{
    const char *starts[SECTION_COUNT];
    const uint32_t *sizes = scene->header->sizes;
    uint64_t offset = sizeof(scene_header_t);
    for (int i = 0; i < SECTION_COUNT; i++) {
        starts[i] = (const char *)scene->bytes + offset;
        offset += ((uint64_t)sizes[i] + 7) / 8 * 8;
        if (offset > scene->size)
            return false;
    }

#define LOCATE(items, count, section)             \
    scene->items = (const void *)starts[section]; \
    scene->count = sizes[section] / (uint32_t)sizeof *scene->items
    LOCATE(channels, channel_count, SECTION_CHANNELS);
    LOCATE(code, code_count, SECTION_CODE);
    LOCATE(nodes, node_count, SECTION_NODES);
    LOCATE(parts, part_count, SECTION_PARTS);
    LOCATE(looks, look_count, SECTION_LOOKS);
    LOCATE(bindings, binding_count, SECTION_BINDINGS);
    LOCATE(actions, action_count, SECTION_ACTIONS);
    LOCATE(strings, strings_size, SECTION_STRINGS);
    LOCATE(assets, asset_count, SECTION_ASSETS);
    LOCATE(rigs, rig_count, SECTION_RIGS);
    LOCATE(limbs, limb_count, SECTION_LIMBS);
    LOCATE(tracks, track_count, SECTION_TRACKS);
    LOCATE(bones, bone_count, SECTION_BONES);
    LOCATE(numbers, number_count, SECTION_NUMBERS);
    return scene->strings_size > 0 && scene->strings[scene->strings_size - 1] == '\0';
}

static bool all_below(const uint32_t *indices, size_t count, uint32_t limit)
{
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= limit)
            return false;
    }
    return true;
}

#define REFS_BELOW(refs, limit) all_below(refs, COUNT_OF(refs), limit)

static bool check_program(const scene_t *scene, program_t program, uint32_t input_count)
{
    return (uint64_t)program.first + program.count <= scene->code_count &&
           program_is_valid(scene->code + program.first, program.count, input_count);
}

/* Returns how many registers the sweep's refs may name: 0 if it is unsound. */
static uint32_t check_sweep(scene_t *scene, program_t program)
{
    uint32_t shared = scene->header->shared.count;
    if (program.count > SCENE_MAX_SWEEP_CODE || !check_program(scene, program, shared))
        return 0;
    if (program.count > scene->sweep_width)
        scene->sweep_width = program.count;
    return program.count ? program.count : shared;
}

static bool check_header(const scene_t *scene)
{
    const scene_header_t *header = scene->header;
    return header->title < scene->strings_size && scene->channel_count >= CHANNEL_FIRST_PARAM &&
           scene->channel_count <= CHANNEL_MAX && scene->binding_count <= SCENE_MAX_BINDINGS &&
           header->controls.count <= SCENE_MAX_CONTROL_CODE &&
           check_program(scene, header->shared, scene->channel_count) &&
           check_program(scene, header->controls, scene->channel_count) &&
           (!header->eye_by_formula || (REFS_BELOW(header->eye, header->shared.count) &&
                                        REFS_BELOW(header->target, header->shared.count)));
}

static bool check_controls(const scene_t *scene)
{
    uint32_t registers = scene->header->controls.count;
    bool sound = true;
    for (uint32_t i = 0; i < scene->channel_count; i++) {
        const channel_t *channel = &scene->channels[i];
        sound &= channel->name < scene->strings_size && channel->label < scene->strings_size &&
                 (channel->rate == SCENE_NONE || channel->rate < registers) &&
                 isfinite(channel->initial + channel->min + channel->max);
    }
    for (uint32_t i = 0; i < scene->binding_count; i++) {
        const binding_t *binding = &scene->bindings[i];
        sound &= binding->trigger < TRIGGER_COUNT && binding->name < scene->strings_size &&
                 binding->label < scene->strings_size &&
                 (uint64_t)binding->first_action + binding->action_count <= scene->action_count;
    }
    for (uint32_t i = 0; i < scene->action_count; i++) {
        const action_t *action = &scene->actions[i];
        sound &= action->verb < VERB_COUNT && action->channel < scene->channel_count &&
                 action->amount < registers;
    }
    return sound;
}

static bool check_models(const scene_t *scene)
{
    uint32_t registers = scene->header->shared.count;
    bool sound = true;
    for (uint32_t i = 0; i < scene->asset_count; i++) {
        for (int detail = 0; detail < DETAIL_COUNT; detail++)
            sound &= scene->assets[i].versions[detail].name < scene->strings_size;
    }
    for (const rig_t *rig = scene->rigs; rig < scene->rigs + scene->rig_count; rig++) {
        sound &= rig->clip < registers && rig->time < registers &&
                 (uint64_t)rig->durations + rig->clip_count <= scene->number_count;
    }
    for (const limb_t *limb = scene->limbs; limb < scene->limbs + scene->limb_count; limb++) {
        sound &= limb->rig < scene->rig_count &&
                 (uint64_t)limb->first_track + limb->track_count <= scene->track_count;
    }
    for (const track_t *track = scene->tracks; track < scene->tracks + scene->track_count;
         track++) {
        sound &= track->key_count > 0 &&
                 track->first + (uint64_t)track->key_count * (1 + track_width(track->path)) <=
                     scene->number_count;
    }
    for (uint32_t i = 0; i < scene->bone_count; i++)
        sound &= scene->bones[i].node < scene->node_count;
    return sound;
}

static bool check_material(const scene_t *scene, const material_t *material)
{
    bool sound = material->alpha < ALPHA_COUNT;
    for (const map_use_t *use = material->maps; use < material->maps + MAP_COUNT; use++)
        sound &= use->asset <= scene->asset_count && use->wrap[0] < WRAP_COUNT &&
                 use->wrap[1] < WRAP_COUNT;
    return sound;
}

static bool check_piece(const scene_t *scene, const piece_t *piece)
{
    return piece->asset > 0 && piece->asset <= scene->asset_count &&
           piece->node < scene->node_count &&
           (uint64_t)piece->first_bone + piece->bone_count <= scene->bone_count;
}

static bool check_node(scene_t *scene, uint32_t index)
{
    const node_t *node = &scene->nodes[index];
    uint64_t copies = 1;
    for (int axis = 0; axis < PROGRAM_REPEAT_AXES && copies <= SCENE_MAX_NODES; axis++)
        copies *= node->repeats[axis] ? node->repeats[axis] : 1;
    if (node->copies != copies || node->first_id != scene->id_count ||
        scene->id_count + copies > SCENE_MAX_NODES)
        return false;
    scene->id_count += node->copies;

    if (node->parent != SCENE_NONE &&
        (node->parent >= index || node->copies % scene->nodes[node->parent].copies != 0))
        return false;
    uint32_t registers = check_sweep(scene, node->program);
    return node->name < scene->strings_size && node->label < scene->strings_size &&
           node->transcript < scene->strings_size && node->limb <= scene->limb_count &&
           node->visible < registers && REFS_BELOW(node->position, registers) &&
           REFS_BELOW(node->rotation, registers) && REFS_BELOW(node->scale, registers);
}

static bool check_look(scene_t *scene, const look_t *look, uint64_t *plot_points)
{
    if (!check_material(scene, &look->material))
        return false;
    if (look->shape == SHAPE_MODEL)
        return look->pattern == PATTERN_NONE && check_piece(scene, &look->piece);

    bool plotted = look_is_plot(look);
    uint32_t most_steps = plotted || look->shape == SHAPE_GRID ? 100000 : SCENE_MAX_DETAIL;
    if (look->shape >= SHAPE_COUNT || look->paint >= PAINT_COUNT ||
        look->pattern >= PATTERN_COUNT || look->steps[0] == 0 ||
        (look->steps[1] == 0) != (look->shape == SHAPE_CURVE) ||
        !REFS_BELOW(look->steps, most_steps + 1))
        return false;
    if (!plotted)
        return true;

    const plot_t *plot = &look->plot;
    uint32_t registers = check_sweep(scene, plot->program);
    if (plot->node >= scene->node_count)
        return false;
    *plot_points += (uint64_t)(look->steps[0] + 1) * (look->steps[1] + 1) *
                    (plot->per_copy ? scene->nodes[plot->node].copies : 1);
    return *plot_points <= SCENE_MAX_PLOT_POINTS && REFS_BELOW(plot->point, registers) &&
           REFS_BELOW(plot->color, registers);
}

static bool check_part(scene_t *scene, const part_t *part, uint64_t *part_copies)
{
    if (part->node >= scene->node_count || part->look >= scene->look_count)
        return false;
    const plot_t *plot = &scene->looks[part->look].plot;
    uint32_t registers = check_sweep(scene, part->program);
    *part_copies += scene->nodes[part->node].copies;
    return *part_copies <= SCENE_MAX_PARTS && (!plot->per_copy || plot->node == part->node) &&
           REFS_BELOW(part->from, registers) && REFS_BELOW(part->to, registers) &&
           REFS_BELOW(part->size, registers) && REFS_BELOW(part->color, registers);
}

static bool check_tree(scene_t *scene)
{
    uint64_t plot_points = 0;
    uint64_t part_copies = 0;
    bool sound = true;
    for (uint32_t i = 0; sound && i < scene->node_count; i++)
        sound = check_node(scene, i);
    for (uint32_t i = 0; sound && i < scene->look_count; i++)
        sound = check_look(scene, &scene->looks[i], &plot_points);
    for (uint32_t i = 0; sound && i < scene->part_count; i++)
        sound = check_part(scene, &scene->parts[i], &part_copies);
    return sound;
}

scene_t *scene_load(const void *bytes, size_t size)
{
    if (size < sizeof(scene_header_t))
        return NULL;
    scene_t *scene = memory_alloc(1, sizeof *scene);
    scene->header = scene->bytes = memory_copy(bytes, size);
    scene->size = size;
    if (scene->header->magic == SCENE_MAGIC && locate_sections(scene) && check_header(scene) &&
        check_controls(scene) && check_models(scene) && check_tree(scene))
        return scene;
    scene_destroy(scene);
    return NULL;
}

void scene_destroy(scene_t *scene)
{
    if (scene)
        free(scene->bytes);
    free(scene);
}
