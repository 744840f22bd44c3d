/* The teaching views. One has a panel of text, a figure in the scene, or both. A panel is written
 * several times a frame, while the layout finds its size. */
#ifndef CLIENT_CORE_TEACH_VIEWS_H
#define CLIENT_CORE_TEACH_VIEWS_H

#include "client/core/teach/easel.h"
#include "client/core/teach/moment.h"
#include "client/core/teach/pen.h"
#include "client/core/teach/probe.h"

typedef struct {
    mat4 entries;
    uint16_t changing; /* a bit for each, column by column */
} shown_matrix_t;

enum { TREE_MAX_ROWS = 11 };

typedef struct {
    uint32_t id;     /* SCENE_NONE for the scene itself */
    uint32_t above;  /* the row of its parent */
    uint32_t hidden; /* children that have no row */
} tree_row_t;

/* What is worked out once for a frame. */
typedef struct {
    const moment_t *moment;
    shown_matrix_t of_node[PROBED_COUNT];
    shown_matrix_t view, projection;
    tree_row_t rows[TREE_MAX_ROWS]; /* the first is the topmost */
    uint32_t row_count;
} findings_t;

/* matrices.c */
void matrices_find_node(findings_t *findings, probe_t *probe);
void matrices_find_camera(findings_t *findings, probe_t *probe);
void matrices_write_node(const findings_t *findings, pen_t *pen);
void matrices_write_camera(const findings_t *findings, pen_t *pen);

/* axes.c. The first shows the selected node's matrix, and where a build-up would truly end. */
void axes_draw_node(const moment_t *moment, probe_t *probe, easel_t *easel);
void axes_draw_world(easel_t *easel);

/* formulas.c */
void formulas_write(const findings_t *findings, pen_t *pen);

/* tree.c */
void tree_find(findings_t *findings, buffer_t *scratch);
void tree_write(const findings_t *findings, pen_t *pen);
void tree_draw(const findings_t *findings, easel_t *easel);

/* chips.c */
void chips_write_build(const findings_t *findings, pen_t *pen);
void chips_write_input(const findings_t *findings, pen_t *pen);

/* paths.c */
void paths_draw(const moment_t *moment, probe_t *probe, easel_t *easel);

/* outside.c. The first gives the channels of a camera that has the whole frustum in view. */
void outside_frame(const moment_t *moment, probe_t *probe, double aspect,
                   double values[CHANNEL_MAX]);
void outside_draw(const moment_t *moment, easel_t *easel);

#endif
