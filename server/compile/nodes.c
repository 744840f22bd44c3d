#include "server/compile/nodes.h"

#include <stdlib.h>
#include <string.h>

#include "server/compile/transcript.h"

enum { MAX_DEPTH = 100 };

static const char *const node_keys[NODE_KEY_COUNT] = {
    [NODE_NAME] = "name",
    [NODE_LABEL] = "label",
    [NODE_POSITION] = "position",
    [NODE_ROTATION] = "rotation",
    [NODE_SCALE] = "scale",
    [NODE_VISIBLE] = "visible",
    [NODE_REPEAT] = "repeat",
    [NODE_CHILDREN] = "children",
    [NODE_SHAPE] = "shape",
    [NODE_COLOR] = "color",
    [NODE_OPACITY] = "opacity",
    [NODE_SIZE] = "size",
    [NODE_COLORS] = "colors",
    [NODE_SEED] = "seed",
    [NODE_WIREFRAME] = "wireframe",
    [NODE_TEXTURE] = "texture",
    [NODE_TILING] = "tiling",
    [NODE_STEPS] = "steps",
    [NODE_THICKNESS] = "thickness",
    [NODE_FROM] = "from",
    [NODE_TO] = "to",
    [NODE_POINT] = "point",
    [NODE_U] = "u",
    [NODE_V] = "v",
    [NODE_MODEL] = "model",
    [NODE_UP] = "up",
    [NODE_CLIP] = "clip",
    [NODE_TIME] = "time",
};

static bool read_name(compiler_t *compiler, const json_t *value, node_t *node)
{
    const char *name = NULL;
    if (!read_text(compiler, value, SCENE_MAX_NAME, &name) || !name)
        return !value;
    if (!name[0] || strpbrk(name, "[]"))
        return refuse_type(compiler, value, "a name, without [ or ]");
    node->name = compiler_text(compiler, name);
    uint32_t known = compiler->node_names.count;
    if (intern_add(&compiler->node_names, &node->name, sizeof node->name) < known)
        return refuse(compiler, value, "another node is already named \"%s\"", name);
    return true;
}

static bool read_label(compiler_t *compiler, const json_t *value, node_t *node)
{
    const char *label = "";
    if (!read_text(compiler, value, SCENE_MAX_NAME, &label))
        return false;
    node->label = label[0] ? compiler_text(compiler, label) : 0;
    compiler->label_count += node->label ? node->copies : 0;
    return compiler->label_count <= SCENE_MAX_LABELS ||
           refuse(compiler, value, "a scene may have at most %d labels, counting copies",
                  SCENE_MAX_LABELS);
}

/* Adds one level of repetition, and brings its index into scope. */
static bool read_count(compiler_t *compiler, const json_t *value, const char *index, node_t *node)
{
    static const char *const usual_indices[PROGRAM_REPEAT_AXES] = {"i", "j", "k", "l"};
    uint32_t axis = 0;
    while (axis < PROGRAM_REPEAT_AXES && node->repeats[axis])
        axis++;
    if (axis == PROGRAM_REPEAT_AXES)
        return refuse(compiler, value, "repeats may nest at most %d deep", PROGRAM_REPEAT_AXES);
    if (index && !scope_check_name(&compiler->scope, index, compiler->err))
        return compiler_blame(compiler, value, SOURCE_AT_KEY);
    if (!index && !scope_check_name(&compiler->scope, usual_indices[axis], compiler->err))
        return refuse(compiler, value, "its index %s is already taken; name one, as in {\"n\": 10}",
                      usual_indices[axis]);
    if (!read_whole(compiler, value, 1, SCENE_MAX_NODES, &node->repeats[axis]))
        return false;
    if ((uint64_t)node->copies * node->repeats[axis] > SCENE_MAX_NODES)
        return refuse(compiler, value, "a scene may have at most %d nodes", SCENE_MAX_NODES);

    node->copies *= node->repeats[axis];
    scope_push(&compiler->scope, index ? index : usual_indices[axis],
               expr_axis(&compiler->graph, axis));
    return true;
}

/* A count, a list of counts, or an object of counts by index. */
static bool read_repeat(compiler_t *compiler, const json_t *value, node_t *node, size_t *indices)
{
    if (!value)
        return true;
    if (!json_first(value)) {
        *indices = 1;
        return read_count(compiler, value, NULL, node);
    }
    JSON_FOR_EACH (count, value) {
        if (!read_count(compiler, count, json_key(count), node))
            return false;
        ++*indices;
    }
    return true;
}

static bool read_transform(compiler_t *compiler, const node_source_t *source, node_t *node)
{
    const json_t *visible = source->found[NODE_VISIBLE];
    node->scale[0] = node->scale[1] = node->scale[2] = EXPR_ONE;
    node->visible = json_type(visible) == JSON_FALSE ? EXPR_ZERO : EXPR_ONE;
    bool by_formula = json_type(visible) != JSON_FALSE && json_type(visible) != JSON_TRUE;
    return read_formulas(compiler, source->found[NODE_POSITION], 3, node->position) &&
           read_formulas(compiler, source->found[NODE_ROTATION], 3, node->rotation) &&
           read_scale(compiler, source->found[NODE_SCALE], node->scale) &&
           (!by_formula || read_formula(compiler, visible, &node->visible)) &&
           emit_with_transcript(compiler, source, node) &&
           compiler_count_work(compiler, source->object, node->program, node->copies);
}

static bool compile_list(compiler_t *compiler, const json_t *list, const node_t *above, int depth);

/* `above` has the parent's repeats, and its place in `parent`. */
static bool compile_node(compiler_t *compiler, const json_t *object, const node_t *above, int depth)
{
    node_source_t source = {.object = object};
    node_t node = {
        .parent = above->parent, .first_id = compiler->id_count, .copies = above->copies};
    memcpy(node.repeats, above->repeats, sizeof node.repeats);
    size_t indices = 0;
    if (!read_members(compiler, object, KEYS(node_keys), source.found) ||
        !read_name(compiler, source.found[NODE_NAME], &node) ||
        !read_repeat(compiler, source.found[NODE_REPEAT], &node, &indices) ||
        !read_label(compiler, source.found[NODE_LABEL], &node) ||
        !read_transform(compiler, &source, &node))
        return false;
    compiler->id_count += node.copies;
    if (compiler->id_count > SCENE_MAX_NODES)
        return refuse(compiler, object, "a scene may have at most %d nodes", SCENE_MAX_NODES);

    uint32_t index = (uint32_t)BUFFER_COUNT(&compiler->nodes, node_t);
    buffer_append(&compiler->nodes, &node, sizeof node);
    node.parent = index;
    if (!compile_shape(compiler, &source, index) ||
        !compile_list(compiler, source.found[NODE_CHILDREN], &node, depth + 1))
        return false;
    scope_pop(&compiler->scope, indices);
    return true;
}

static bool compile_list(compiler_t *compiler, const json_t *list, const node_t *above, int depth)
{
    if (list && json_type(list) != JSON_ARRAY)
        return refuse_type(compiler, list, "a list of nodes, [{...}, {...}]");
    if (json_first(list) && depth == MAX_DEPTH)
        return refuse(compiler, list, "nodes may nest at most %d deep", MAX_DEPTH);
    JSON_FOR_EACH (object, list) {
        if (!compile_node(compiler, object, above, depth))
            return false;
    }
    return true;
}

static int compare_parts(const void *first, const void *second)
{
    const part_t *a = first;
    const part_t *b = second;
    return a->look != b->look ? (a->look > b->look) - (a->look < b->look)
                              : (a->node > b->node) - (a->node < b->node);
}

bool compile_nodes(compiler_t *compiler, const json_t *list)
{
    if (!compile_list(compiler, list, &(node_t){.parent = SCENE_NONE, .copies = 1}, 0))
        return false;
    name_model_nodes(compiler);
    choose_detail(compiler);
    if (compiler->parts.size > 0)
        qsort(compiler->parts.data, BUFFER_COUNT(&compiler->parts, part_t), sizeof(part_t),
              compare_parts);
    return true;
}
