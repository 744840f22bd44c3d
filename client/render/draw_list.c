#include "client/render/draw_list.h"

#include <cglm/cglm.h>
#include <stdlib.h>

typedef struct {
    placement_t placement;
    const prop_t *prop;
    double nearness;
} deferred_t;

void draw_list_anchor(const scene_t *scene, vec3 anchor)
{
    for (int i = 0; i < 3; i++)
        anchor[i] = (float)scene->channels[CHANNEL_TARGET_X + i].initial;
}

static bool is_translucent(const prop_t *prop, const placement_t *placement)
{
    return placement->color[3] < 1 || prop->look->material.alpha == ALPHA_BLEND;
}

void draw_list_free(draw_list_t *list)
{
    buffer_free(&list->placements);
    buffer_free(&list->runs);
    buffer_free(&list->translucent);
}

bool draw_list_depends_on_camera(const draw_list_t *list)
{
    return list->translucent.size > 0;
}

/* Counts the placement at `index`, which is the last so far, into a run. Returns that run, which is
 * the next call's `last`. */
static inline run_t *add_to_run(draw_list_t *list, run_t *last, const prop_t *prop, uint32_t index,
                                bool translucent)
{
    vec4 *rows = BUFFER_ITEMS(&list->placements, placement_t)[index].rows;
    vec3 across;
    glm_vec3_cross(rows[0], rows[1], across);
    bool mirrored = glm_vec3_dot(across, rows[2]) < 0;
    if (!last || last->prop != prop || last->mirrored != mirrored) {
        last = BUFFER_PUSH(&list->runs, run_t);
        *last = (run_t){prop, index, 0, mirrored, translucent};
    }
    last->count++;
    return last;
}

static void defer(draw_list_t *list, const prop_t *prop, const placement_t *placement,
                  const double back[3])
{
    deferred_t *deferred = BUFFER_PUSH(&list->translucent, deferred_t);
    *deferred = (deferred_t){.placement = *placement, .prop = prop};
    const float *centre = prop->mesh.centre;
    for (int i = 0; i < 3; i++) {
        const float *row = placement->rows[i];
        deferred->nearness +=
            back[i] * (row[0] * centre[0] + row[1] * centre[1] + row[2] * centre[2] + row[3]);
    }
}

/* Ties are broken by prop, so that every screen sorts alike. */
static int compare_nearness(const void *first, const void *second)
{
    const deferred_t *a = first;
    const deferred_t *b = second;
    int order = (a->nearness > b->nearness) - (a->nearness < b->nearness);
    return order ? order : (a->prop > b->prop) - (a->prop < b->prop);
}

static void add_deferred(draw_list_t *list, uint32_t *count)
{
    deferred_t *deferred = BUFFER_ITEMS(&list->translucent, deferred_t);
    size_t deferred_count = BUFFER_COUNT(&list->translucent, deferred_t);
    if (deferred_count > 1)
        qsort(deferred, deferred_count, sizeof *deferred, compare_nearness);
    run_t *run = NULL;
    for (size_t i = 0; i < deferred_count; i++) {
        BUFFER_ITEMS(&list->placements, placement_t)[*count] = deferred[i].placement;
        run = add_to_run(list, run, deferred[i].prop, (*count)++, true);
    }
}

void draw_list_build(draw_list_t *list, const props_t *props, const pose_t *pose,
                     const camera_t *camera)
{
    const scene_t *scene = pose->scene;
    camera_axes_t axes = camera_axes(camera->theta, camera->phi);
    vec3 anchor;
    draw_list_anchor(scene, anchor);
    buffer_truncate(&list->runs, 0);
    buffer_truncate(&list->translucent, 0);
    size_t room = 0;
    for (uint32_t i = 0; i < scene->part_count; i++)
        room += scene->nodes[scene->parts[i].node].copies * sizeof(placement_t);
    if (room > list->placements.size)
        buffer_extend(&list->placements, room - list->placements.size);

    /* Each part is placed at the end of the list, which then closes up over what is not opaque. */
    placement_t *placements = BUFFER_ITEMS(&list->placements, placement_t);
    uint32_t count = 0;
    run_t *run = NULL;
    for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        const prop_t *first = &props->items[props->first_of_look[part->look]];
        bool per_copy = mesh_count(scene, first->look) > 1;
        placement_t *placed = placements + count;
        pose_place(pose, part, placed);
        uint32_t copies = scene->nodes[part->node].copies;
        for (uint32_t copy = 0; copy < copies; copy++, placed++) {
            const prop_t *prop = per_copy ? first + copy : first;
            placed->rows[0][3] -= anchor[0];
            placed->rows[1][3] -= anchor[1];
            placed->rows[2][3] -= anchor[2];
            if (!is_translucent(prop, placed)) {
                if (placed != &placements[count])
                    placements[count] = *placed;
                run = add_to_run(list, run, prop, count++, false);
            } else if (placed->color[3] > 0) {
                defer(list, prop, placed, axes.back);
            }
        }
    }
    add_deferred(list, &count);
    buffer_truncate(&list->placements, count * sizeof *placements);
}
