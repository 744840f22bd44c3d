#include "server/compile/survey.h"

#include <stdlib.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/gzip.h"
#include "common/scene/look_mesh.h"
#include "common/state/state.h"

typedef struct {
    const compiled_t *compiled;
    survey_plan_t plan;
    survey_t result;
    bool counting;
    pose_t pose;
    geometry_t *geometries; /* by asset number */
    buffer_t placements;
    mesh_scratch_t scratch;
    const mesh_t *mesh;
    uint32_t mesh_look; /* whose mesh that is */
} surveyor_t;

static const geometry_t *geometry_of(surveyor_t *surveyor, const look_t *look)
{
    if (look->shape != SHAPE_MODEL)
        return NULL;
    geometry_t *geometry = &surveyor->geometries[look->piece.asset];
    if (geometry->meshes)
        return geometry;
    const asset_pair_t *pair =
        &BUFFER_ITEMS(&surveyor->compiled->assets, asset_pair_t)[look->piece.asset - 1];
    const buffer_t *packed = &pair->versions[surveyor->plan.detail]->bytes;
    buffer_t bytes = {0};
    if (!gzip_expand(packed->data, packed->size, GEOMETRY_MAX_BYTES, &bytes) ||
        geometry_decode(geometry, &bytes, SIZE_MAX) != GEOMETRY_COMPLETE)
        geometry_free(geometry);
    buffer_free(&bytes);
    return geometry;
}

static void include(survey_t *result, int axis, double low, double high)
{
    result->min[axis] = maths_min(result->min[axis], low);
    result->max[axis] = maths_max(result->max[axis], high);
}

static void measure_box(survey_t *result, const mesh_t *mesh, const placement_t *placement)
{
    for (int axis = 0; axis < 3; axis++) {
        const float *row = placement->rows[axis];
        double low = row[3];
        double high = row[3];
        for (int i = 0; i < 3; i++) {
            double ends[2] = {(double)row[i] * mesh->bounds[0][i],
                              (double)row[i] * mesh->bounds[1][i]};
            low += maths_min(ends[0], ends[1]);
            high += maths_max(ends[0], ends[1]);
        }
        include(result, axis, low, high);
    }
}

static void measure_vertices(surveyor_t *surveyor, const mesh_t *mesh, const placement_t *placement)
{
    const double *centre = surveyor->plan.centre;
    const vertex_t *vertices = BUFFER_ITEMS(&mesh->vertices, vertex_t);
    double farthest = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&mesh->vertices, vertex_t); i++) {
        const float *at = vertices[i].position;
        double square = 0;
        for (int axis = 0; axis < 3 && isfinite(at[0] + at[1] + at[2]); axis++) {
            const float *row = placement->rows[axis];
            double value =
                (double)row[0] * at[0] + (double)row[1] * at[1] + (double)row[2] * at[2] + row[3];
            include(&surveyor->result, axis, value, value);
            square += centre ? (value - centre[axis]) * (value - centre[axis]) : 0;
        }
        farthest = maths_max(farthest, square);
    }
    surveyor->result.radius = maths_max(surveyor->result.radius, sqrt(farthest));
}

static bool is_turned(const placement_t *placement)
{
    int entries = 0;
    for (int i = 0; i < 9; i++)
        entries += placement->rows[i / 3][i % 3] != 0;
    return entries > 3;
}

static void survey_part(surveyor_t *surveyor, const part_t *part)
{
    const scene_t *scene = surveyor->pose.scene;
    const look_t *look = &scene->looks[part->look];
    uint32_t copies = scene->nodes[part->node].copies;
    buffer_truncate(&surveyor->placements, 0);
    placement_t *placements = buffer_extend(&surveyor->placements, copies * sizeof *placements);
    pose_place(&surveyor->pose, part, placements);

    for (uint32_t copy = 0; copy < copies; copy++) {
        if (placements[copy].color[3] == 0)
            continue;
        if (!surveyor->mesh || surveyor->mesh_look != part->look || look->plot.per_copy)
            surveyor->mesh = look_mesh(look, copy, &surveyor->pose, geometry_of(surveyor, look),
                                       &surveyor->scratch);
        surveyor->mesh_look = part->look;
        const mesh_t *mesh = surveyor->mesh;
        if (surveyor->counting)
            surveyor->result.triangles += BUFFER_COUNT(&mesh->triangles, uint32_t) / 3;
        if (surveyor->plan.centre || (surveyor->plan.exact && is_turned(&placements[copy])))
            measure_vertices(surveyor, mesh, &placements[copy]);
        else if (mesh->bounds[0][0] <= mesh->bounds[1][0])
            measure_box(&surveyor->result, mesh, &placements[copy]);
    }
}

survey_t survey_scene(const compiled_t *compiled, survey_plan_t plan)
{
    const scene_t *scene = compiled->scene;
    surveyor_t surveyor = {
        .compiled = compiled,
        .plan = plan,
        .result = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}},
        .geometries = memory_alloc(scene->asset_count + 1, sizeof(geometry_t)),
    };
    pose_init(&surveyor.pose, scene);
    state_t state;
    state_init(&state, scene, 0);

    for (size_t i = 0; i < plan.time_count; i++) {
        double values[CHANNEL_MAX];
        state_evaluate(&state, scene, plan.times[i], values);
        pose_update(&surveyor.pose, values);
        surveyor.counting = i == 0;
        surveyor.mesh = NULL;
        for (uint32_t part = 0; part < scene->part_count; part++)
            survey_part(&surveyor, &scene->parts[part]);
    }

    for (uint32_t i = 0; i <= scene->asset_count; i++)
        geometry_free(&surveyor.geometries[i]);
    free(surveyor.geometries);
    mesh_scratch_free(&surveyor.scratch);
    buffer_free(&surveyor.placements);
    pose_free(&surveyor.pose);
    return surveyor.result.min[0] > surveyor.result.max[0] ? (survey_t){0} : surveyor.result;
}
