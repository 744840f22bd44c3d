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
    sweep->first = 0;
    for (int axis = 0; own_program && axis < PROGRAM_AXES; axis++) {
        bool repeated = axis < PROGRAM_REPEAT_AXES && node->repeats[axis];
        sweep->extents[axis] = repeated ? node->repeats[axis] : 1;
    }
}

void sweep_one_copy(sweep_t *sweep, const registers_t *registers, const node_t *node, uint32_t copy)
{
    sweep_begin_copies(sweep, registers, node->program, node);
    sweep->first = copy;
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
    sweep->first = (uint64_t)copy * sweep->total;
}

/* Each lane's place on one axis. The last axis changes fastest. */
static void fill_axis(const sweep_t *sweep, uint32_t axis, lanes_t out)
{
    uint64_t stride = 1; /* items to a place */
    for (uint32_t inner = axis + 1; inner < PROGRAM_AXES; inner++)
        stride *= sweep->extents[inner];
    uint32_t extent = sweep->extents[axis];
    uint64_t item = sweep->first + sweep->done;
    uint64_t left = stride - item % stride;
    uint32_t place = (uint32_t)(item / stride % extent);
    for (int lane = 0; lane < PROGRAM_LANES; lane++) {
        out[lane] = place;
        if (--left > 0)
            continue;
        left = stride;
        place = place + 1 < extent ? place + 1 : 0;
    }
}

static void run_batch(const sweep_t *sweep)
{
    const registers_t *registers = sweep->registers;
    const instruction_t *code = registers->scene->code + sweep->program.first;
    if (sweep->done == 0)
        program_load_lanes(code, sweep->program.count, registers->shared, registers->lanes);
    lanes_t axes[PROGRAM_AXES];
    for (uint32_t i = 0; i < sweep->program.count; i++) {
        if (code[i].op == OP_AXIS)
            fill_axis(sweep, code[i].a, axes[code[i].a]);
    }
    program_run_lanes(code, sweep->program.count, axes, registers->lanes);
}

bool sweep_varies(const sweep_t *sweep, const uint32_t *refs, size_t count)
{
    const instruction_t *code = sweep->registers->scene->code + sweep->program.first;
    bool varies = false;
    for (size_t i = 0; sweep->program.count > 0 && i < count; i++)
        varies |= code[refs[i]].op >= OP_AXIS;
    return varies;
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
