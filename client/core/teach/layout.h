/* Shares a screen between the scene and the panels, so that nothing overlaps. Text starts at a size
 * that the back row can read, and shrinks only until everything fits. */
#ifndef CLIENT_CORE_TEACH_LAYOUT_H
#define CLIENT_CORE_TEACH_LAYOUT_H

#include "client/core/teach/views.h"

/* On a wide screen the first three stand beside the scene, and the others lie under it. */
typedef enum {
    PANEL_NODE,
    PANEL_CAMERA,
    PANEL_TREE,
    PANEL_FORMULAS,
    PANEL_BUILD,
    PANEL_INPUT,
    PANEL_COUNT,
} panel_kind_t;

typedef struct {
    panel_kind_t kind;
    bool beside;
    area_t plate;
    float room;
} panel_place_t;

/* Fill in the panels' kinds, and leave the rest to layout_arrange(). */
typedef struct {
    panel_place_t panels[PANEL_COUNT];
    size_t panel_count;
    float font_size;
    area_t scene;
    area_t readable; /* the part of that where text may stand */
} layout_t;

/* `split` asks for room for two views of the scene. */
void layout_arrange(layout_t *layout, const findings_t *findings, screen_t screen, bool split);

/* Parts the scene's area into a square for what the camera sees, and the rest. */
void layout_split(const layout_t *layout, area_t *outside, area_t *inside);

void layout_draw(const layout_t *layout, const findings_t *findings, sketch_t *sketch);

#endif
