/* Runs one program over the copies of a node or the points of a plot, a batch of lanes at a time:
 *
 *     for (sweep_begin(&sweep, ...); sweep_next(&sweep);)
 *         for (uint32_t lane = 0; lane < sweep.lanes; lane++)
 *             use(sweep.done + lane, sweep_value(&sweep, ref, lane));
 *
 * Registers serve one sweep at a time.
 */
#ifndef COMMON_SCENE_SWEEP_H
#define COMMON_SCENE_SWEEP_H

#include "common/scene/scene.h"

/* The memory in which a scene's formulas run. */
typedef struct {
    const scene_t *scene;
    double *shared; /* the shared program's registers */
    lanes_t *lanes;
} registers_t;

typedef struct {
    uint32_t done;  /* items before this batch */
    uint32_t lanes; /* items in this batch */

    const registers_t *registers;
    program_t program;
    uint32_t total;
    uint64_t first; /* the first item, counted over every axis */
    uint32_t extents[PROGRAM_AXES];
    const double *values;
    size_t ref_stride, lane_stride;
} sweep_t;

/* The scene must outlive them. */
void registers_init(registers_t *registers, const scene_t *scene);
void registers_free(registers_t *registers);

/* Runs the shared program, on which every later sweep builds. */
void registers_update(registers_t *registers, const double channels[CHANNEL_MAX]);

void sweep_begin_copies(sweep_t *sweep, const registers_t *registers, program_t program,
                        const node_t *node);

/* Evaluates one copy's transform, into lane 0. */
void sweep_one_copy(sweep_t *sweep, const registers_t *registers, const node_t *node,
                    uint32_t copy);

/* The points of one copy's plot, with v changing fastest. */
void sweep_begin_plot(sweep_t *sweep, const registers_t *registers, const look_t *look,
                      uint32_t copy);

/* Evaluates the next batch. Returns false after the last. */
bool sweep_next(sweep_t *sweep);

/* Whether any of these may differ from item to item. */
bool sweep_varies(const sweep_t *sweep, const uint32_t *refs, size_t count);

static inline double sweep_value(const sweep_t *sweep, uint32_t ref, uint32_t lane)
{
    return sweep->values[ref * sweep->ref_stride + lane * sweep->lane_stride];
}

static inline void sweep_vector(const sweep_t *sweep, const uint32_t refs[3], uint32_t lane,
                                float out[3])
{
    out[0] = (float)sweep_value(sweep, refs[0], lane);
    out[1] = (float)sweep_value(sweep, refs[1], lane);
    out[2] = (float)sweep_value(sweep, refs[2], lane);
}

#endif
