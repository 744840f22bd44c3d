/* Where everything in a scene is, for given channel values. The server and every client run this
 * same code, which is why poses never need to travel. */
#ifndef COMMON_SCENE_POSE_H
#define COMMON_SCENE_POSE_H

#include <cglm/types.h>

#include "common/scene/sweep.h"

/* Arrays are indexed by id. */
typedef struct {
    const scene_t *scene;
    registers_t registers;
    playhead_t *playheads; /* by rig */
    mat4 *world;
    bool *visible;
    uint32_t *parent; /* as the file has it, until pose_set_parent() */
    uint32_t *order;  /* ids, every parent before its children */
    bool order_stale;
    uint32_t
        highlight; /* the owner's to set: all but this node's subtree is dimmed; or SCENE_NONE */
    bool *dimmed;
} pose_t;

/* One copy of a part, ready to draw. */
typedef struct {
    vec4 rows[3]; /* the top three rows of its matrix */
    vec4 color;   /* sRGB and opacity; the opacity is 0 if it is hidden, or not finite */
} placement_t;

/* The scene must outlive the pose. */
void pose_init(pose_t *pose, const scene_t *scene);
void pose_free(pose_t *pose);

/* Moves a node, keeping its local transform. Refuses a cycle. SCENE_NONE makes it a root. */
bool pose_set_parent(pose_t *pose, uint32_t id, uint32_t parent);

/* Puts every node back under its parent in the file. */
void pose_reset_parents(pose_t *pose);

void pose_update(pose_t *pose, const double channels[CHANNEL_MAX]);

/* The two halves of an update. Between them, `world` holds each node's local matrix. */
void pose_evaluate_locals(pose_t *pose, const double channels[CHANNEL_MAX]);
void pose_compose(pose_t *pose);

/* One node's local matrix, from registers that are up to date. */
void pose_local(const registers_t *registers, uint32_t id, mat4 out);

/* Fills one placement for each copy of the part's node, as of the last update. */
void pose_place(const pose_t *pose, const part_t *part, placement_t *placements);

#endif
