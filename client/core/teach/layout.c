#include "client/core/teach/layout.h"

#include <cglm/cglm.h>

/* Shares of the screen. */
#define HALL_TEXT 0.0452F
#define NARROW_TEXT 0.05F /* of the width */
#define HALL_FOOT 0.15F   /* hidden by the heads in front */
#define LEAST_SCENE 0.31F
#define LEAST_SPLIT_SCENE 0.46F

/* Shares of the font's size. */
#define PADDING 0.32F
#define GAP 0.25F
#define SIDE_WIDTH 10.5F /* that chips wrap to, beside the scene */

#define SHRINKING 0.96F

enum { MOST_ATTEMPTS = 60 };

static void write_panel(panel_kind_t kind, const findings_t *findings, pen_t *pen)
{
    if (kind == PANEL_NODE)
        matrices_write_node(findings, pen);
    else if (kind == PANEL_CAMERA)
        matrices_write_camera(findings, pen);
    else if (kind == PANEL_TREE)
        tree_write(findings, pen);
    else if (kind == PANEL_FORMULAS)
        formulas_write(findings, pen);
    else if (kind == PANEL_BUILD)
        chips_write_build(findings, pen);
    else
        chips_write_input(findings, pen);
}

/* Sizes a panel's plate, for a width that it may wrap to. */
static void measure(panel_place_t *panel, const findings_t *findings, float size, float width)
{
    pen_t pen = {.room = (width / size - 2 * PADDING) / LETTER_WIDTH};
    write_panel(panel->kind, findings, &pen);
    panel->room = pen.room;
    panel->plate.width = (pen.columns * LETTER_WIDTH + 2 * PADDING) * size;
    panel->plate.height = (pen.lines * LINE_HEIGHT + 2 * PADDING) * size;
}

/* Stands panels in columns from the right, and takes those from `free`. */
static bool place_beside(layout_t *layout, const findings_t *findings, area_t *free)
{
    float gap = GAP * layout->font_size;
    float right = free->x + free->width;
    float y = INFINITY;
    bool fits = true;
    for (panel_place_t *at = layout->panels; at < layout->panels + layout->panel_count; at++) {
        if (!at->beside)
            continue;
        measure(at, findings, layout->font_size, SIDE_WIDTH * layout->font_size);
        if (y + at->plate.height > free->y + free->height) {
            right = free->x + free->width;
            y = free->y;
        }
        at->plate.x = right - at->plate.width;
        at->plate.y = y;
        y += at->plate.height + gap;
        free->width = glm_min(free->width, at->plate.x - gap - free->x);
        fits = fits && at->plate.height <= free->height;
    }
    return fits;
}

/* Lays the other panels one over another from the bottom, and takes those from `free`. */
static bool place_under(layout_t *layout, const findings_t *findings, area_t *free)
{
    bool fits = true;
    for (size_t i = layout->panel_count; i-- > 0;) {
        panel_place_t *at = &layout->panels[i];
        if (at->beside)
            continue;
        measure(at, findings, layout->font_size, free->width);
        at->plate.x = free->x + (free->width - at->plate.width) / 2;
        at->plate.y = free->y + free->height - at->plate.height;
        free->height -= at->plate.height + GAP * layout->font_size;
        fits = fits && at->plate.width <= free->width + 0.01F;
    }
    return fits;
}

static bool attempt(layout_t *layout, const findings_t *findings, screen_t screen, bool split)
{
    bool wide = screen.width > screen.height;
    float gap = GAP * layout->font_size;
    float foot = glm_max(screen.bottom + gap, wide ? HALL_FOOT * screen.height : 0);
    area_t whole = {gap, screen.top + gap, screen.width - 2 * gap,
                    screen.height - screen.top - gap - foot};
    area_t free = whole;
    bool fits = place_beside(layout, findings, &free);
    fits &= place_under(layout, findings, &free);

    layout->readable = free;

    /* One picture of the scene may run on to the foot, where nothing is lost. */
    if (!split && free.height == whole.height)
        free.height = screen.height - free.y;
    layout->scene = free;
    float least = split ? LEAST_SPLIT_SCENE : LEAST_SCENE;
    return fits && free.width >= least * screen.width && free.height >= least * screen.height;
}

void layout_arrange(layout_t *layout, const findings_t *findings, screen_t screen, bool split)
{
    /* Whatever the shell's texts take, something is left. */
    screen.top = screen.bare ? 0 : glm_min(screen.top, 0.3F * screen.height);
    screen.bottom = screen.bare ? 0 : glm_min(screen.bottom, 0.2F * screen.height);
    /* Height is what a wide screen lacks, so chips stand beside the scene if nothing else does. */
    bool side_is_free = !split && layout->panel_count > 0 && layout->panels[0].kind > PANEL_TREE;
    for (panel_place_t *at = layout->panels; at < layout->panels + layout->panel_count; at++)
        at->beside = screen.width > screen.height && (at->kind <= PANEL_TREE || side_is_free);
    layout->font_size = glm_min(HALL_TEXT * screen.height, NARROW_TEXT * screen.width);
    for (int i = 0; !attempt(layout, findings, screen, split) && i < MOST_ATTEMPTS; i++)
        layout->font_size *= SHRINKING;
    layout->scene.width = glm_max(layout->scene.width, 2);
    layout->scene.height = glm_max(layout->scene.height, 2);
    if (layout->panel_count == 0 && !split)
        layout->scene = (area_t){0, 0, screen.width, screen.height};
}

static area_t rounded(area_t area)
{
    return (area_t){roundf(area.x), roundf(area.y), glm_max(floorf(area.width), 1),
                    glm_max(floorf(area.height), 1)};
}

void layout_split(const layout_t *layout, area_t *outside, area_t *inside)
{
    area_t all = layout->scene;
    float gap = GAP * layout->font_size;
    float side = glm_min(area_shorter_side(all), 0.42F * glm_max(all.width, all.height));
    bool wide = all.width > all.height;
    *outside = rounded((area_t){all.x, all.y, all.width - (wide ? side + gap : 0),
                                all.height - (wide ? 0 : side + gap)});
    *inside = rounded((area_t){all.x + (all.width - side) / (wide ? 1.0F : 2.0F),
                               all.y + (all.height - side) / (wide ? 2.0F : 1.0F), side, side});
}

void layout_draw(const layout_t *layout, const findings_t *findings, sketch_t *sketch)
{
    float padding = PADDING * layout->font_size;
    for (const panel_place_t *at = layout->panels; at < layout->panels + layout->panel_count;
         at++) {
        sketch_plate(sketch, at->plate, padding, COLOR_PLATE);
        write_panel(at->kind, findings,
                    &(pen_t){sketch, at->plate.x + padding, at->plate.y + padding,
                             layout->font_size, at->room});
    }
}
