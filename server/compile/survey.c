#include "server/compile/survey.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"
#include "common/scene/mesh.h"
#include "common/scene/pose.h"
#include "common/state/state.h"

typedef struct {
    survey_t result;
    bool exact, counting;
    pose_t pose;
    buffer_t placements;
    mesh_t mesh;
    uint32_t mesh_look; /* whose mesh that is */
} surveyor_t;

/* The least and greatest of row . (x, y, z, 1) over a mesh. */
static void measure(const mesh_t *mesh, const vec4 row, bool exact, double *low, double *high)
{
    *low = *high = row[3];
    for (int i = 0; i < 3; i++) {
        double ends[2] = {(double)row[i] * mesh->bounds[0][i], (double)row[i] * mesh->bounds[1][i]};
        *low += maths_min(ends[0], ends[1]);
        *high += maths_max(ends[0], ends[1]);
    }
    bool turned = (row[0] != 0) + (row[1] != 0) + (row[2] != 0) > 1;
    if (!exact || !turned)
        return;

    *low = INFINITY;
    *high = -INFINITY;
    const vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    for (size_t i = 0; i < BUFFER_COUNT(&mesh->vertices, vertex_t); i++) {
        const float *at = vertices[i].position;
        double value = (double)(row[0] * at[0] + row[1] * at[1] + row[2] * at[2]) + row[3];
        *low = isfinite(value) && value < *low ? value : *low;
        *high = isfinite(value) && value > *high ? value : *high;
    }
}

static void survey_part(surveyor_t *surveyor, const part_t *part)
{
    const scene_t *scene = surveyor->pose.scene;
    const look_t *look = &scene->looks[part->look];
    uint32_t copies = scene->nodes[part->node].copies;
    buffer_truncate(&surveyor->placements, 0);
    placement_t *placements = buffer_extend(&surveyor->placements, copies * sizeof *placements);
    pose_place(&surveyor->pose, part, placements);

    mesh_t *mesh = &surveyor->mesh;
    for (uint32_t copy = 0; copy < copies; copy++) {
        if (placements[copy].color[3] == 0)
            continue;
        if (surveyor->mesh_look != part->look || look->plot.per_copy)
            mesh_build(mesh, look, &surveyor->pose.registers, copy);
        surveyor->mesh_look = part->look;
        if (surveyor->counting)
            surveyor->result.triangles += BUFFER_COUNT(&mesh->triangles, uint32_t) / 3;
        for (int axis = 0; axis < 3 && mesh->bounds[0][0] <= mesh->bounds[1][0]; axis++) {
            double low;
            double high;
            measure(mesh, placements[copy].rows[axis], surveyor->exact, &low, &high);
            surveyor->result.min[axis] = maths_min(surveyor->result.min[axis], low);
            surveyor->result.max[axis] = maths_max(surveyor->result.max[axis], high);
        }
    }
}

survey_t survey_scene(const scene_t *scene, const double *times, size_t time_count, bool exact)
{
    surveyor_t surveyor = {
        .result = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}},
        .exact = exact,
    };
    pose_init(&surveyor.pose, scene);
    state_t state;
    state_init(&state, scene, 0);

    for (size_t i = 0; i < time_count; i++) {
        double values[CHANNEL_MAX];
        state_evaluate(&state, scene, times[i], values);
        pose_update(&surveyor.pose, values);
        surveyor.counting = i == 0;
        surveyor.mesh_look = SCENE_NONE;
        for (uint32_t part = 0; part < scene->part_count; part++)
            survey_part(&surveyor, &scene->parts[part]);
    }

    mesh_free(&surveyor.mesh);
    buffer_free(&surveyor.placements);
    pose_free(&surveyor.pose);
    if (surveyor.result.min[0] > surveyor.result.max[0])
        return (survey_t){0};
    return surveyor.result;
}
