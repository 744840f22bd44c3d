/* The branch around the selected node. A node with no name is left out, and its children count as
 * its parent's. */
#include "client/core/teach/views.h"

#define INDENT 1.6F

enum { MOST_ANCESTORS = 3, MOST_CHILDREN = 6, MOST_DEEPER = 4 };

/* For each id, the nearest named node above it; or itself, if it has no name. */
static const uint32_t *find_named_parents(const pose_t *pose, buffer_t *scratch)
{
    const scene_t *scene = pose->scene;
    buffer_truncate(scratch, 0);
    uint32_t *above = buffer_extend(scratch, 2 * (size_t)scene->id_count * sizeof *above);
    uint32_t *nearest = above + scene->id_count; /* at or above it */
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t copy = 0; copy < node->copies; copy++)
            nearest[node->first_id + copy] = node->name != 0;
    }
    for (uint32_t i = 0; i < scene->id_count; i++) {
        uint32_t id = pose->order[i];
        uint32_t inherited =
            pose->parent[id] == SCENE_NONE ? SCENE_NONE : nearest[pose->parent[id]];
        above[id] = nearest[id] ? inherited : id;
        nearest[id] = nearest[id] ? id : inherited;
    }
    return above;
}

/* Gives rows to a few of a row's children, starting near the one that has a row already. */
static void add_children(findings_t *findings, const uint32_t *above, uint32_t row, uint32_t most)
{
    tree_row_t *parent = &findings->rows[row];
    const tree_row_t *next = parent + 1;
    bool on_branch = row + 1 < findings->row_count && next->above == row;
    uint32_t count = findings->moment->scene->id_count;
    uint32_t start = on_branch ? next->id : 0;
    for (uint32_t step = 0; step < count; step++) {
        uint32_t id = start + step < count ? start + step : count - 1 - step;
        if (above[id] != parent->id || id == parent->id || (on_branch && id == start))
            continue;
        if (most > 0 && findings->row_count < TREE_MAX_ROWS) {
            findings->rows[findings->row_count++] = (tree_row_t){id, row};
            most--;
        } else {
            parent->hidden++;
        }
    }
}

void tree_find(findings_t *findings, buffer_t *scratch)
{
    const moment_t *moment = findings->moment;
    const uint32_t *above = find_named_parents(moment->pose, scratch);
    uint32_t branch[MOST_ANCESTORS + 1] = {moment->selected};
    uint32_t depth = 0;
    for (; depth < MOST_ANCESTORS && branch[depth] != SCENE_NONE; depth++)
        branch[depth + 1] = above[branch[depth]];
    for (uint32_t row = 0; row <= depth; row++)
        findings->rows[row] = (tree_row_t){branch[depth - row], row - 1};
    findings->row_count = depth + 1;

    /* Its children and its siblings come first, and then what lies deeper. */
    add_children(findings, above, depth, depth ? MOST_CHILDREN : TREE_MAX_ROWS);
    uint32_t first_sibling = findings->row_count;
    for (uint32_t row = depth; row-- > 0;)
        add_children(findings, above, row, row + 1 == depth ? 2 : 0);
    uint32_t end_of_siblings = findings->row_count;
    for (uint32_t row = depth + 1; row < findings->row_count; row++) {
        bool sibling = row >= first_sibling && row < end_of_siblings;
        add_children(findings, above, row, sibling ? 0 : MOST_DEEPER);
    }
}

static bool is_lit(const moment_t *moment, uint32_t id)
{
    return id == SCENE_NONE ? moment->selected == SCENE_NONE : !moment->pose->dimmed[id];
}

static void write_name(const moment_t *moment, const tree_row_t *row, pen_t *pen)
{
    words_t name = row->id == SCENE_NONE ? (words_t){"scene"} : words_node(moment->scene, row->id);
    bool selected = row->id == moment->selected && row->id != SCENE_NONE;
    pen_t measure = {0};
    pen_write(&measure, name.text, 0);
    if (selected)
        pen_box(pen, (area_t){pen->column - 0.25F, pen->line + 0.06F, measure.columns + 0.5F, 1},
                COLOR_LIVE);
    pen_write(pen, name.text,
              selected                  ? COLOR_DARK_INK
              : is_lit(moment, row->id) ? COLOR_LIVE
                                        : COLOR_QUIET);
    pen->column += 0.7F;
    if (row->hidden > 0) {
        pen_write(pen, words_joined("+", words_fixed(row->hidden, 0).text).text, COLOR_QUIET);
        pen->column += 0.7F;
    }
    if (row->id != SCENE_NONE && overrides_freeze(&moment->overrides, row->id))
        pen_write(pen, "frozen", COLOR_ACCENT);
}

/* The row under `row` with the least id that is at least `least`, or 0. */
static uint32_t next_child(const findings_t *findings, uint32_t row, uint32_t least)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < findings->row_count; i++) {
        const tree_row_t *at = &findings->rows[i];
        if (at->above == row && at->id >= least && (!best || at->id < findings->rows[best].id))
            best = i;
    }
    return best;
}

static void write_rows(const findings_t *findings, uint32_t row, float indent, pen_t *pen)
{
    float top = pen->line + 1;
    color_t color = is_lit(findings->moment, findings->rows[row].id) ? COLOR_LIVE : 0x66738bffU;
    pen->column = indent;
    write_name(findings->moment, &findings->rows[row], pen);
    for (uint32_t child = next_child(findings, row, 0); child;
         child = next_child(findings, row, findings->rows[child].id + 1)) {
        pen->line += 1.08F;
        pen_rule(pen, indent + 0.4F, top + 0.05F, indent + 0.4F, pen->line + 0.5F, color);
        pen_rule(pen, indent + 0.4F, pen->line + 0.5F, indent + INDENT - 0.45F, pen->line + 0.5F,
                 color);
        write_rows(findings, child, indent + INDENT, pen);
    }
}

void tree_write(const findings_t *findings, pen_t *pen)
{
    write_rows(findings, 0, 0.25F, pen);
}

void tree_draw(const findings_t *findings, easel_t *easel)
{
    const moment_t *moment = findings->moment;
    easel->in_front = true;
    for (int pass = 0; pass < 2 && moment->selected != SCENE_NONE; pass++) {
        for (uint32_t i = 1; i < findings->row_count; i++) {
            uint32_t id = findings->rows[i].id;
            uint32_t parent = findings->rows[findings->rows[i].above].id;
            point_t origin = point_of_floats(moment->pose->world[id][3]);
            if (pass == 0 && is_lit(moment, parent))
                easel_line(easel, point_of_floats(moment->pose->world[parent][3]), origin, 1,
                           COLOR_LIVE);
            if (pass == 1 && is_lit(moment, id))
                easel_dot(easel, origin, COLOR_LIVE);
        }
    }
    easel->in_front = false;
}
