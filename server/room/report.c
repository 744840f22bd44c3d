#include "server/room/report.h"

#include <cglm/cglm.h>

#include "common/base/json_writer.h"
#include "common/state/overrides.h"

enum { DIGITS = 12 }; /* hides the rounding of a few operations on doubles */

static void write_matrix(const char *key, mat4 matrix, buffer_t *out)
{
    bool finite = true;
    for (int i = 0; i < 16; i++)
        finite = finite && isfinite(matrix[i / 4][i % 4]);
    if (!finite) {
        json_put_string(out, key, NULL);
        return;
    }
    json_begin_array(out, key);
    for (int i = 0; i < 16; i++)
        json_put_rounded(out, NULL, matrix[i / 4][i % 4], JSON_FLOAT_DIGITS);
    json_end_array(out);
}

static void write_nodes(const pose_t *pose, buffer_t *out)
{
    const scene_t *scene = pose->scene;
    json_begin_object(out, "nodes");
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t copy = 0; node->name && copy < node->copies; copy++) {
            char name[SCENE_MAX_COPY_NAME];
            scene_name_copy(scene, node, copy, name);
            json_begin_object(out, name);
            write_matrix("world", pose->world[node->first_id + copy], out);
            if (!pose->visible[node->first_id + copy])
                json_put_bool(out, "visible", false);
            json_end_object(out);
        }
    }
    json_end_object(out);
}

/* An angle just short of a whole turn would be rounded up to 360. */
static double reported_angle(double degrees)
{
    return degrees < 360 - 1e-9 ? degrees : 0;
}

/* A projection counts as soon as it is chosen, though it may still be morphing. */
static void write_camera(const camera_t *camera, bool orthographic, buffer_t *out)
{
    json_begin_object(out, "camera");
    json_put_rounded(out, "theta", reported_angle(camera->theta), DIGITS);
    json_put_rounded(out, "phi", reported_angle(camera->phi), DIGITS);
    json_put_rounded(out, "distance", camera->distance, DIGITS);
    json_put_vector(out, "target", camera->target, DIGITS);
    json_put_rounded(out, "fov", camera->fov, DIGITS);
    json_put_string(out, "projection", orthographic ? "orthographic" : "perspective");
    json_put_rounded(out, "size", camera->size, DIGITS);
    json_put_rounded(out, "near", camera->near, JSON_FLOAT_DIGITS);
    json_put_rounded(out, "far", camera->far, JSON_FLOAT_DIGITS);
    json_put_vector(out, "eye", camera->eye, DIGITS);
    json_put_vector(out, "up", (double[3]){0, camera_is_inverted(camera) ? -1 : 1, 0}, DIGITS);
    json_end_object(out);
}

static void write_matrices(const pose_t *pose, const overrides_t *overrides, uint32_t id,
                           const camera_t *camera, buffer_t *out)
{
    mat4 view;
    mat4 projection;
    camera_matrices(camera, 1, view, projection);
    json_begin_object(out, "matrices");
    write_matrix("view", view, out);
    write_matrix("projection", projection, out);
    if (id != SCENE_NONE) {
        uint32_t parent = pose->parent[id];
        mat4 identity = GLM_MAT4_IDENTITY_INIT;
        mat4 local;
        pose_local(&pose->registers, id, local);
        overrides_apply(overrides, id, local);
        write_matrix("parent", parent == SCENE_NONE ? identity : pose->world[parent], out);
        write_matrix("local", local, out);
        write_matrix("world", pose->world[id], out);
    }
    json_end_object(out);
}

static void write_replay(const tape_t *tape, double now_s, buffer_t *out)
{
    if (!tape->on)
        return;
    json_begin_object(out, "replay");
    json_put_number(out, "position", tape_position(tape, now_s));
    json_put_number(out, "duration", tape->duration_s);
    json_put_bool(out, "paused", tape->clock[CHANNEL_PAUSED] != 0);
    json_put_number(out, "speed", tape->clock[CHANNEL_SPEED]);
    json_end_object(out);
}

void report_state(mirror_t *mirror, size_t viewers, double now_s, buffer_t *out)
{
    double values[CHANNEL_MAX];
    const pose_t *pose = mirror_evaluate(mirror, now_s, values);
    const scene_t *scene = pose->scene;
    const lecture_t *lecture = mirror_lecture(mirror);
    const tape_t *tape = &lecture->tape;
    overrides_t overrides = overrides_at(lecture, scene, tape_time(tape, now_s));
    camera_t camera =
        overrides_camera(&overrides, scene, camera_evaluate(&pose->registers, values));

    buffer_truncate(out, 0);
    json_begin_object(out, NULL);
    json_put_string(out, "scene", mirror_show(mirror)->name);
    json_put_number(out, "time", values[CHANNEL_TIME]);
    json_put_bool(out, "paused", values[CHANNEL_PAUSED] != 0 || tape->clock[CHANNEL_PAUSED] != 0);
    json_put_number(out, "speed",
                    values[CHANNEL_SPEED] * (tape->on ? tape->clock[CHANNEL_SPEED] : 1));
    write_replay(tape, now_s, out);
    json_put_number(out, "cue", lecture->cue ? (double)lecture->cue - 1 : NAN);
    json_put_number(out, "viewers", (double)viewers);
    json_put_number(out, "driver", lecture->driver ? (double)lecture->driver : NAN);
    json_put_string(out, "selected", lecture->selected[0] ? lecture->selected : NULL);
    json_put_bool(out, "blank", lecture->blank);
    json_put_bool(out, "locked", lecture->locked);
    views_write_names(lecture->views.on, "views", out);
    views_write_frozen(&lecture->views, "frozen", out);
    views_write_build(&lecture->views, out);
    write_camera(&camera, values[CHANNEL_ORTHOGRAPHIC] >= 0.5, out);
    write_matrices(pose, &overrides, scene_find_id(scene, lecture->selected), &camera, out);
    json_begin_object(out, "params");
    for (uint32_t i = CHANNEL_FIRST_PARAM; i < scene->channel_count; i++)
        json_put_rounded(out, scene_text(scene, scene->channels[i].name), values[i], DIGITS);
    json_end_object(out);
    write_nodes(pose, out);
    json_end_object(out);
}

void report_transforms(mirror_t *mirror, double now_s, buffer_t *out)
{
    double values[CHANNEL_MAX];
    const pose_t *pose = mirror_evaluate(mirror, now_s, values);
    json_begin_message(out, "transforms");
    json_put_number(out, "time", values[CHANNEL_TIME]);
    write_nodes(pose, out);
    json_end_object(out);
}
