#include "common/scene/sweep.h"

#include <stdlib.h>

#include "common/base/memory.h"

void registers_init(registers_t *registers, const scene_t *scene)
{
    registers->scene = scene;
    registers->shared = memory_alloc(scene->header->shared.count, sizeof(double));
    registers->lanes = memory_alloc(scene->sweep_width, sizeof(lanes_t));
}

void registers_free(registers_t *registers)
{
    free(registers->shared);
    free(registers->lanes);
    *registers = (registers_t){0};
}

void registers_update(registers_t *registers, const double channels[CHANNEL_MAX])
{
    const scene_t *scene = registers->scene;
    program_t shared = scene->header->shared;
    program_run(scene->code + shared.first, shared.count, channels, registers->shared);
}

void sweep_begin_copies(sweep_t *sweep, const registers_t *registers, program_t program,
                        const node_t *node)
{
    sweep->done = sweep->lanes = 0;
    sweep->registers = registers;
    sweep->program = program;
    sweep->total = node->copies;

    bool own_program = program.count > 0;
    sweep->values = own_program ? registers->lanes[0] : registers->shared;
    sweep->ref_stride = own_program ? PROGRAM_LANES : 1;
    sweep->lane_stride = own_program;
    for (int axis = 0; own_program && axis < PROGRAM_AXES; axis++) {
        bool repeated = axis < PROGRAM_REPEAT_AXES && node->repeats[axis];
        sweep->extents[axis] = repeated ? node->repeats[axis] : 1;
        sweep->place[axis] = 0;
    }
}

static void begin_at(sweep_t *sweep, uint32_t copy)
{
    for (int axis = PROGRAM_REPEAT_AXES - 1; axis >= 0 && copy > 0 && sweep->lane_stride; axis--) {
        sweep->place[axis] = copy % sweep->extents[axis];
        copy /= sweep->extents[axis];
    }
}

void sweep_one_copy(sweep_t *sweep, const registers_t *registers, const node_t *node, uint32_t copy)
{
    sweep_begin_copies(sweep, registers, node->program, node);
    begin_at(sweep, copy);
    sweep_next(sweep);
}

void sweep_begin_plot(sweep_t *sweep, const registers_t *registers, const look_t *look,
                      uint32_t copy)
{
    const plot_t *plot = &look->plot;
    sweep_begin_copies(sweep, registers, plot->program, &registers->scene->nodes[plot->node]);
    sweep->extents[PROGRAM_AXIS_U] = look->steps[0] + 1;
    sweep->extents[PROGRAM_AXIS_V] = look->steps[1] + 1;
    sweep->total = sweep->extents[PROGRAM_AXIS_U] * sweep->extents[PROGRAM_AXIS_V];
    begin_at(sweep, copy);
}

static void run_batch(sweep_t *sweep)
{
    lanes_t axes[PROGRAM_AXES];
    for (int lane = 0; lane < PROGRAM_LANES; lane++) {
        for (int axis = 0; axis < PROGRAM_AXES; axis++)
            axes[axis][lane] = sweep->place[axis];
        for (int axis = PROGRAM_AXES - 1; axis >= 0; axis--) {
            if (++sweep->place[axis] < sweep->extents[axis])
                break;
            sweep->place[axis] = 0;
        }
    }
    const registers_t *registers = sweep->registers;
    program_run_lanes(registers->scene->code + sweep->program.first, sweep->program.count,
                      registers->shared, axes, registers->lanes);
}

bool sweep_next(sweep_t *sweep)
{
    sweep->done += sweep->lanes;
    uint32_t left = sweep->total - sweep->done;
    sweep->lanes = left < PROGRAM_LANES ? left : PROGRAM_LANES;
    if (left > 0 && sweep->program.count > 0)
        run_batch(sweep);
    return left > 0;
}
