#include <string.h>
#include <strings.h>

#include "server/compile/color.h"
#include "server/compile/nodes.h"

/* Rods and arrows are made of other shapes. */
enum { SHAPE_ROD = SHAPE_COUNT, SHAPE_ARROW, SHAPE_NAME_COUNT };

enum { MAX_GRID_CELLS = 1000, MAX_PLOT_STEPS = 100000 };

static const char *const shape_names[SHAPE_NAME_COUNT] = {
    [SHAPE_BOX] = "box",           [SHAPE_SPHERE] = "sphere", [SHAPE_CONE] = "cone",
    [SHAPE_CYLINDER] = "cylinder", [SHAPE_TORUS] = "torus",   [SHAPE_PLANE] = "plane",
    [SHAPE_GRID] = "grid",         [SHAPE_CURVE] = "curve",   [SHAPE_SURFACE] = "surface",
    [SHAPE_ROD] = "rod",           [SHAPE_ARROW] = "arrow",
};

#define KEY(name) (1U << NODE_##name)
enum {
    ANY_KEYS = KEY(COLOR) | KEY(OPACITY) | KEY(STEPS),
    SKIN_KEYS = ANY_KEYS | KEY(COLORS) | KEY(SEED) | KEY(WIREFRAME) | KEY(TEXTURE) | KEY(TILING),
    MODEL_KEYS = KEY(COLOR) | KEY(OPACITY) | KEY(UP) | KEY(CLIP) | KEY(TIME),
    SOLID_KEYS = SKIN_KEYS | KEY(SIZE),
    SPAN_KEYS = SKIN_KEYS | KEY(FROM) | KEY(TO) | KEY(THICKNESS),
};

static const struct {
    unsigned keys;
    unsigned faces;
    uint32_t steps[2]; /* 0 is left to choose_detail() */
} shapes[SHAPE_NAME_COUNT] = {
    [SHAPE_BOX] = {SOLID_KEYS, 6, {1, 1}},
    [SHAPE_SPHERE] = {SOLID_KEYS, 1, {0, 0}},
    [SHAPE_CONE] = {SOLID_KEYS, 2, {0, 1}},
    [SHAPE_CYLINDER] = {SOLID_KEYS, 3, {0, 1}},
    [SHAPE_TORUS] = {SOLID_KEYS | KEY(THICKNESS), 1, {0, 0}},
    [SHAPE_PLANE] = {SOLID_KEYS, 1, {1, 1}},
    [SHAPE_GRID] = {ANY_KEYS | KEY(SIZE), 1, {10, 10}},
    [SHAPE_CURVE] = {ANY_KEYS | KEY(POINT) | KEY(U), 1, {400, 0}},
    [SHAPE_SURFACE] = {SKIN_KEYS | KEY(POINT) | KEY(U) | KEY(V), 1, {64, 64}},
    [SHAPE_ROD] = {SPAN_KEYS, 3, {0, 1}},
    [SHAPE_ARROW] = {SPAN_KEYS, 1, {0, 1}},
};

/* One shape on its way into the scene. Until it is added, the part's refs are expressions. */
typedef struct {
    compiler_t *compiler;
    const node_source_t *source;
    uint32_t shape;
    part_t part;
    look_t look;
} draft_t;

static const json_t *member(const draft_t *draft, int key)
{
    return draft->source->found[key];
}

static bool check_keys(const draft_t *draft)
{
    const json_t *shape = member(draft, NODE_SHAPE);
    const json_t *model = member(draft, NODE_MODEL);
    unsigned allowed = model ? MODEL_KEYS : shape ? shapes[draft->shape].keys : 0;
    if (shape && model)
        return refuse_key(draft->compiler, model,
                          "a node has a \"shape\" or a \"model\", not both");
    for (int key = NODE_COLOR; key < NODE_KEY_COUNT; key++) {
        const json_t *value = member(draft, key);
        if (!value || allowed >> key & 1)
            continue;
        if (model)
            return refuse_key(draft->compiler, value, "\"%s\" does not apply to a model",
                              json_key(value));
        if (shape)
            return refuse_key(draft->compiler, value, "\"%s\" does not apply to the shape \"%s\"",
                              json_key(value), shape_names[draft->shape]);
        return refuse_key(draft->compiler, value, "this needs a \"%s\" in the same node",
                          key >= NODE_UP ? "model" : "shape");
    }
    if (member(draft, NODE_TILING) && !member(draft, NODE_TEXTURE))
        return refuse_key(draft->compiler, member(draft, NODE_TILING), "this needs a \"texture\"");
    if (member(draft, NODE_TEXTURE) && json_type(member(draft, NODE_WIREFRAME)) == JSON_TRUE)
        return refuse_key(draft->compiler, member(draft, NODE_TEXTURE),
                          "a wireframe has no faces for a texture");
    if (member(draft, NODE_SEED) && !json_string(member(draft, NODE_COLORS)))
        return refuse_key(draft->compiler, member(draft, NODE_SEED),
                          "this needs \"colors\": \"random\"");
    return true;
}

static bool read_steps(draft_t *draft)
{
    const json_t *value = member(draft, NODE_STEPS);
    uint32_t *steps = draft->look.steps;
    uint32_t shape = draft->shape;
    memcpy(steps, shapes[shape].steps, sizeof shapes[shape].steps);
    if (shape == SHAPE_SURFACE && draft->look.wireframe)
        steps[0] = steps[1] = 24;

    bool plotted = shape == SHAPE_CURVE || shape == SHAPE_SURFACE;
    uint32_t most = plotted               ? MAX_PLOT_STEPS
                    : shape == SHAPE_GRID ? MAX_GRID_CELLS
                                          : SCENE_MAX_DETAIL;
    if (json_type(value) == JSON_ARRAY && json_count(value) == 2 && shape != SHAPE_CURVE)
        return read_whole(draft->compiler, json_first(value), 1, most, &steps[0]) &&
               read_whole(draft->compiler, json_next(json_first(value)), 1, most, &steps[1]);
    bool both = steps[0] == steps[1];
    if (!read_whole(draft->compiler, value, 1, most, &steps[0]))
        return false;
    steps[1] = both ? steps[0] : steps[1];
    return true;
}

static bool read_paint(draft_t *draft)
{
    static const char *const paints[] = {[PAINT_RANDOM] = "random"};
    compiler_t *compiler = draft->compiler;
    const json_t *value = member(draft, NODE_COLORS);
    if (json_type(value) != JSON_ARRAY) {
        draft->look.seed = value ? draft->part.node : 0;
        return read_word(compiler, value, KEYS(paints), &draft->look.paint) &&
               read_whole(compiler, member(draft, NODE_SEED), 0, UINT32_MAX, &draft->look.seed);
    }

    unsigned faces = shapes[draft->shape].faces;
    if (faces == 1)
        return refuse(compiler, value, "this shape has one face: use \"color\"");
    if (json_count(value) != faces)
        return refuse(compiler, value, "expected %u colours, one for each face, got %zu", faces,
                      json_count(value));
    draft->look.paint = PAINT_FACES;
    uint8_t(*face)[4] = draft->look.faces;
    JSON_FOR_EACH (color, value) {
        float levels[4] = {1, 1, 1, 1};
        if (!read_constant_color(compiler, color, levels))
            return false;
        for (int i = 0; i < 4; i++)
            (*face)[i] = (uint8_t)(levels[i] * 255 + 0.5F);
        face++;
    }
    return true;
}

static bool read_texture(draft_t *draft)
{
    static const char *const patterns[PATTERN_COUNT] = {
        [PATTERN_CHECKER] = "checker", [PATTERN_STRIPES] = "stripes", [PATTERN_TILES] = "tiles",
        [PATTERN_WOOD] = "wood",       [PATTERN_CRATE] = "crate",
    };
    compiler_t *compiler = draft->compiler;
    const json_t *value = member(draft, NODE_TEXTURE);
    if (!json_string(value) || !strpbrk(json_string(value), "./\\"))
        return read_word(compiler, value, KEYS(patterns), &draft->look.pattern);

    const imported_t *picture = NULL;
    if (!read_import(compiler, value, IMPORT_PICTURE, &picture))
        return false;
    draft->look.material.maps[MAP_COLOR].asset = compiler_asset(compiler, picture, 1);
    return true;
}

static bool read_tiling(draft_t *draft)
{
    const json_t *value = member(draft, NODE_TILING);
    double tiling[2] = {1, 1};
    bool pair = json_type(value) == JSON_ARRAY;
    if (pair ? !read_constants(draft->compiler, value, 2, tiling)
             : !read_constant(draft->compiler, value, -1e6, 1e6, &tiling[0]))
        return false;
    draft->look.tiling[0] = (float)tiling[0];
    draft->look.tiling[1] = (float)tiling[pair];
    return true;
}

/* A flat shape's size may be [x, z]. */
static bool read_size(draft_t *draft)
{
    const json_t *value = member(draft, NODE_SIZE);
    uint32_t *size = draft->part.size;
    bool flat = draft->shape == SHAPE_PLANE || draft->shape == SHAPE_GRID;
    if (!flat || json_count(value) != 2)
        return read_scale(draft->compiler, value, size);
    if (!read_formulas(draft->compiler, value, 2, size))
        return false;
    size[2] = size[1];
    size[1] = EXPR_ONE;
    return true;
}

/* A shape that has colours of its own is left untinted. */
static bool read_tint(draft_t *draft, expr_t out[3])
{
    static const double usual[3] = {0.36, 0.62, 0.91};
    bool coloured = member(draft, NODE_COLORS) || member(draft, NODE_TEXTURE);
    for (int i = 0; i < 3; i++) {
        double level = draft->shape == SHAPE_GRID ? 0.42 : usual[i];
        out[i] = coloured ? EXPR_ONE : expr_constant(&draft->compiler->graph, level);
    }
    return read_color(draft->compiler, member(draft, NODE_COLOR), out);
}

static bool add_part(draft_t draft)
{
    return compiler_add_part(draft.compiler, draft.source->object, draft.part, &draft.look);
}

/* The head keeps its proportions, and shrinks only when the arrow is too short for it. */
static bool add_arrow(draft_t *shaft, expr_t thickness)
{
    graph_t *graph = &shaft->compiler->graph;
    expr_t along[3];
    expr_t square = EXPR_ZERO;
    for (int i = 0; i < 3; i++) {
        along[i] = expr_binary(graph, OP_SUBTRACT, shaft->part.to[i], shaft->part.from[i]);
        square = expr_binary(graph, OP_ADD, expr_with(graph, OP_POWER, along[i], 2), square);
    }
    expr_t length = expr_unary(graph, OP_SQRT, square);
    expr_t head_length = expr_binary(graph, OP_MIN, expr_with(graph, OP_MULTIPLY, thickness, 5),
                                     expr_with(graph, OP_MULTIPLY, length, 0.5));
    expr_t share = expr_binary(graph, OP_DIVIDE, head_length, length);

    draft_t head = *shaft;
    head.look.shape = SHAPE_CONE;
    head.part.size[0] = head.part.size[2] = expr_with(graph, OP_MULTIPLY, thickness, 2.8);
    for (int i = 0; i < 3; i++) {
        expr_t back = expr_binary(graph, OP_MULTIPLY, along[i], share);
        head.part.from[i] = shaft->part.to[i] =
            expr_binary(graph, OP_SUBTRACT, head.part.to[i], back);
    }
    return add_part(*shaft) && add_part(head);
}

static bool add_span(draft_t *draft)
{
    compiler_t *compiler = draft->compiler;
    expr_t thickness = expr_constant(&compiler->graph, 0.05);
    if (!member(draft, NODE_TO))
        return refuse(compiler, draft->source->object, "this shape needs \"to\": [x, y, z]");
    if (!read_formulas(compiler, member(draft, NODE_FROM), 3, draft->part.from) ||
        !read_formulas(compiler, member(draft, NODE_TO), 3, draft->part.to) ||
        !read_formula(compiler, member(draft, NODE_THICKNESS), &thickness))
        return false;
    draft->look.shape = SHAPE_CYLINDER;
    draft->part.spans = true;
    draft->part.size[0] = draft->part.size[2] = thickness;
    return draft->shape == SHAPE_ARROW ? add_arrow(draft, thickness) : add_part(*draft);
}

/* u or v, as it runs over its range in the plot's steps. */
static bool read_range(const draft_t *draft, uint32_t which, expr_t *out)
{
    graph_t *graph = &draft->compiler->graph;
    expr_t range[2] = {EXPR_ZERO, EXPR_ONE};
    if (!read_formulas(draft->compiler, member(draft, NODE_U + (int)which), 2, range))
        return false;
    expr_t share = expr_with(graph, OP_DIVIDE, expr_axis(graph, PROGRAM_AXIS_U + which),
                             draft->look.steps[which]);
    expr_t width = expr_binary(graph, OP_SUBTRACT, range[1], range[0]);
    *out = expr_binary(graph, OP_ADD, expr_binary(graph, OP_MULTIPLY, share, width), range[0]);
    return true;
}

/* Reads the point and the colour with u and v in scope. */
static bool read_plot(draft_t *draft)
{
    static const char *const names[] = {"u", "v"};
    compiler_t *compiler = draft->compiler;
    plot_t *plot = &draft->look.plot;
    uint32_t variables = draft->shape == SHAPE_SURFACE ? 2 : 1;
    expr_t places[2];
    if (!member(draft, NODE_POINT))
        return refuse(compiler, draft->source->object, "this shape needs \"point\": [x, y, z]");
    for (uint32_t i = 0; i < variables; i++) {
        if (!scope_check_name(&compiler->scope, names[i], compiler->err))
            return refuse(compiler, member(draft, NODE_POINT),
                          "this shape has a %s of its own; rename the scene's \"%s\"", names[i],
                          names[i]);
        if (!read_range(draft, i, &places[i]))
            return false;
    }
    for (uint32_t i = 0; i < variables; i++)
        scope_push(&compiler->scope, names[i], places[i]);
    if (!read_formulas(compiler, member(draft, NODE_POINT), 3, plot->point) ||
        !read_tint(draft, plot->color))
        return false;
    scope_pop(&compiler->scope, variables);
    return true;
}

static bool add_plot(draft_t *draft)
{
    compiler_t *compiler = draft->compiler;
    plot_t *plot = &draft->look.plot;
    if (!read_plot(draft))
        return false;

    /* A colour that is the same all over is the part's, so that changing it rebuilds no mesh. */
    unsigned color_uses = 0;
    for (int i = 0; i < 3; i++)
        color_uses |= expr_uses(&compiler->graph, plot->color[i]);
    for (int i = 0; i < 3; i++) {
        bool by_vertex = color_uses & USES_AXIS & ~(unsigned)USES_REPEAT;
        draft->part.color[i] = by_vertex ? EXPR_ONE : plot->color[i];
        plot->color[i] = by_vertex ? plot->color[i] : EXPR_ONE;
        unsigned uses = expr_uses(&compiler->graph, plot->point[i]) |
                        expr_uses(&compiler->graph, plot->color[i]);
        plot->per_copy |= (uses & USES_REPEAT) != 0;
    }

    plot->node = draft->part.node;
    uint32_t meshes =
        plot->per_copy ? BUFFER_ITEMS(&compiler->nodes, node_t)[plot->node].copies : 1;
    uint64_t points = (uint64_t)(draft->look.steps[0] + 1) * (draft->look.steps[1] + 1) * meshes;
    compiler->plot_points += points;
    if (compiler->plot_points > SCENE_MAX_PLOT_POINTS)
        return refuse(compiler, draft->source->object,
                      "curves and surfaces may have at most %d points in all; use fewer \"steps\"",
                      SCENE_MAX_PLOT_POINTS);
    const group_t groups[] = {{plot->point, 3}, {plot->color, 3}, {0}};
    return compiler_emit(compiler, draft->source->object, groups, &plot->program) &&
           compiler_count_work(compiler, draft->source->object, plot->program, points) &&
           add_part(*draft);
}

bool compile_shape(compiler_t *compiler, const node_source_t *source, uint32_t node)
{
    draft_t draft = {
        .compiler = compiler,
        .source = source,
        .part = {.node = node, .size = {EXPR_ONE, EXPR_ONE, EXPR_ONE}, .color[3] = EXPR_ONE},
    };
    if (!read_word(compiler, source->found[NODE_SHAPE], KEYS(shape_names), &draft.shape) ||
        !check_keys(&draft))
        return false;
    if (!source->found[NODE_SHAPE])
        return !source->found[NODE_MODEL] || compile_model(compiler, source, node);

    draft.look.shape = draft.shape;
    if (!read_flag(compiler, source->found[NODE_WIREFRAME], &draft.look.wireframe) ||
        !read_steps(&draft) || !read_paint(&draft) || !read_texture(&draft) ||
        !read_tiling(&draft) || !read_size(&draft) ||
        !read_level(compiler, source->found[NODE_OPACITY], &draft.part.color[3]))
        return false;
    if (draft.shape == SHAPE_CURVE || draft.shape == SHAPE_SURFACE)
        return add_plot(&draft);
    if (!read_tint(&draft, draft.part.color))
        return false;
    if (draft.shape >= SHAPE_ROD)
        return add_span(&draft);

    double thickness = 0.25;
    if (!read_constant(compiler, source->found[NODE_THICKNESS], 0, 0.5, &thickness))
        return false;
    draft.look.thickness = (float)thickness;
    return add_part(draft);
}

static bool wants_detail(const look_t *look)
{
    return look->shape != SHAPE_MODEL && look->steps[0] == 0;
}

void choose_detail(compiler_t *compiler)
{
    look_t *looks = BUFFER_ITEMS(&compiler->looks.bytes, look_t);
    const node_t *nodes = BUFFER_ITEMS(&compiler->nodes, node_t);
    uint64_t round_copies = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&compiler->parts, part_t); i++) {
        const part_t *part = &BUFFER_ITEMS(&compiler->parts, part_t)[i];
        round_copies += wants_detail(&looks[part->look]) ? nodes[part->node].copies : 0;
    }

    uint32_t around = round_copies <= 50     ? 48
                      : round_copies <= 500  ? 24
                      : round_copies <= 5000 ? 12
                                             : 8;
    for (uint32_t i = 0; i < compiler->looks.count; i++) {
        look_t *look = &looks[i];
        if (wants_detail(look)) {
            look->steps[0] = look->wireframe && around > 16 ? 16 : around;
            look->steps[1] = look->steps[1] ? look->steps[1] : (look->steps[0] + 3) / 4 * 2;
        }
    }
}
