/* Between the picture and the scene: what a finger is on, and where labels and the laser show. */
#include <cglm/cglm.h>
#include <string.h>

#include "client/core/viewer_state.h"
#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/scene/pick.h"

#define FINGER_REACH 0.02 /* of the picture's shorter side */
#define LASER_INTERVAL_S 0.016
#define LASER_GLIDE_S 0.06 /* about the audience's interval */
#define OWN_LASER_S 0.5    /* for so long, the server's echo is older than what we know */

static const geometry_t *geometry_of(const void *frame, uint32_t asset)
{
    return &((const frame_t *)frame)->assets[asset - 1]->geometry;
}

/* Whether the last frame is up to date, and nothing covers it. */
static bool shows_scene(const viewer_t *viewer, double now_s)
{
    const stage_t *stage = viewer->shown;
    return stage && !stage->pose_stale && !viewer->frame.blank && !viewer_card(viewer, now_s);
}

/* x and y are fractions of the picture's width. It needs the extras. */
static bool pick_at(const viewer_t *viewer, double x, double y, hit_t *hit)
{
    const frame_t *frame = &viewer->frame;
    if (!viewer->in_step || viewer->coming || viewer->shown->pose_stale)
        return false;
    x = frame->screen.window.x + x * frame->screen.window.width;
    y = frame->screen.window.y + y * frame->screen.window.width;
    const pane_t *pane = &frame->panes[frame->pane_count - 1];
    pane = area_holds(pane->clip, x, y) ? pane : frame->panes;
    const camera_t *camera = &pane->camera;
    double origin[3];
    double direction[3];
    camera_ray(camera, area_aspect(pane->fit), 2 * (x - pane->fit.x) / pane->fit.width - 1,
               1 - 2 * (y - pane->fit.y) / pane->fit.height, origin, direction);
    ray_t ray = {.reach = (float)(FINGER_REACH * camera->size)};
    for (int i = 0; i < 3; i++) {
        ray.origin[i] = (float)origin[i];
        ray.direction[i] = (float)direction[i];
    }
    return pick(frame->pose, ray, geometry_of, frame, hit);
}

void pointing_tap(viewer_t *viewer, double x, double y, double now_s)
{
    hit_t hit = {.id = SCENE_NONE};
    char name[SCENE_MAX_COPY_NAME] = "";
    if (!shows_scene(viewer, now_s) || viewer->extras_missing)
        return;
    const scene_t *scene = viewer->shown->scene;
    pick_at(viewer, x, y, &hit);
    /* A node with no name stands for the nearest above it that has one. */
    for (uint32_t id = hit.id; id != SCENE_NONE && !name[0]; id = viewer->shown->pose.parent[id]) {
        const node_t *node = scene_node_of(scene, id);
        if (node->name)
            scene_name_copy(scene, node, id - node->first_id, name);
    }
    const char *selected = viewer->shown->lecture.selected;
    if (!name[0] && !selected[0])
        return;
    json_begin_message(&viewer->scratch, "select");
    json_put_string(&viewer->scratch, "node", name[0] && strcmp(name, selected) != 0 ? name : NULL);
    json_end_object(&viewer->scratch);
    viewer_command(viewer, viewer->scratch.data);
}

static void move_laser(viewer_t *viewer, const spot_t *spot, double now_s)
{
    laser_t *laser = &viewer->laser;
    laser->previous = laser->spot.on ? laser->spot : *spot;
    laser->spot = *spot;
    laser->moved_s = now_s;
}

void pointing_hear(viewer_t *viewer, const json_t *message, double now_s)
{
    const json_t *pointer = json_get(message, "pointer");
    spot_t spot;
    spot_read(pointer, &spot);
    if (pointer || json_is_text(json_get(message, "type"), "state"))
        move_laser(viewer, &spot, now_s);
}

static void send_spot(viewer_t *viewer, const spot_t *spot)
{
    viewer->laser.own = *spot;
    json_begin_message(&viewer->scratch, "point");
    spot_write(spot, &viewer->scratch);
    json_end_object(&viewer->scratch);
    viewer_command(viewer, viewer->scratch.data);
}

double pointing_tick(viewer_t *viewer, double now_s)
{
    laser_t *laser = &viewer->laser;
    if (!laser->aimed || viewer->extras_missing)
        return INFINITY;
    if (now_s < laser->sent_s + LASER_INTERVAL_S)
        return laser->sent_s + LASER_INTERVAL_S;
    hit_t hit = {0};
    bool on = pick_at(viewer, laser->x, laser->y, &hit);
    if (on || laser->own.on || laser->spot.on)
        send_spot(viewer, &(spot_t){on, hit.anchor, {hit.point[0], hit.point[1], hit.point[2]}});
    laser->aimed = false;
    laser->sent_s = now_s;
    laser->own_until_s = now_s + OWN_LASER_S;
    return INFINITY;
}

void viewer_set_laser(viewer_t *viewer, bool on)
{
    viewer->laser.in_hand =
        on && viewer->connection.presenter && viewer->shown && !viewer->shown->lecture.tape.on;
    viewer->laser.aimed = false;
    if (!on && (viewer->laser.own.on || viewer->laser.spot.on) && viewer->connection.presenter)
        send_spot(viewer, &(spot_t){0});
}

bool viewer_has_laser(const viewer_t *viewer)
{
    return viewer->laser.in_hand;
}

static bool place_of(const pose_t *pose, uint32_t id, const double point[3], double out[3])
{
    if (id >= pose->scene->id_count || !pose->visible[id])
        return false;
    vec4 *world = pose->world[id];
    for (int i = 0; i < 3; i++)
        out[i] =
            world[0][i] * point[0] + world[1][i] * point[1] + world[2][i] * point[2] + world[3][i];
    return true;
}

static void add_mark(viewer_t *viewer, const double place[3], const char *text)
{
    const frame_t *frame = &viewer->frame;
    for (const pane_t *pane = frame->panes; pane < frame->panes + frame->pane_count; pane++) {
        double x;
        double y;
        bool ahead = camera_project(&pane->camera, area_aspect(pane->fit), place, &x, &y);
        x = pane->fit.x + (1 + x) / 2 * pane->fit.width;
        y = pane->fit.y + (1 - y) / 2 * pane->fit.height;
        if (ahead && area_holds(pane->clip, x, y))
            *BUFFER_PUSH(&viewer->marks, mark_t) =
                (mark_t){(float)x / frame->screen.width, (float)y / frame->screen.height, text};
    }
}

static void add_laser(viewer_t *viewer, double now_s)
{
    const laser_t *laser = &viewer->laser;
    const pose_t *pose = viewer->frame.pose;
    double place[3];
    double from[3];
    bool own = now_s < laser->own_until_s;
    const spot_t *spot = own ? &laser->own : &laser->spot;
    if (!spot->on || !place_of(pose, spot->id, spot->point, place))
        return;
    double left = maths_clamp(1 - (now_s - laser->moved_s) / LASER_GLIDE_S, 0, 1);
    bool glides = !own && place_of(pose, laser->previous.id, laser->previous.point, from);
    for (int i = 0; glides && i < 3; i++)
        place[i] += left * (from[i] - place[i]);
    add_mark(viewer, place, NULL);
}

static void add_labels(viewer_t *viewer)
{
    const pose_t *pose = viewer->frame.pose;
    const scene_t *scene = pose->scene;
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t copy = 0; node->label && copy < node->copies &&
                                BUFFER_COUNT(&viewer->marks, mark_t) < SCENE_MAX_LABELS;
             copy++) {
            double place[3];
            if (place_of(pose, node->first_id + copy, (double[3]){0}, place))
                add_mark(viewer, place, scene_text(scene, node->label));
        }
    }
}

const mark_t *viewer_marks(viewer_t *viewer, double now_s, size_t *count)
{
    buffer_truncate(&viewer->marks, 0);
    if (shows_scene(viewer, now_s)) {
        if (!viewer->frame.sketch) /* which has the labels in it */
            add_labels(viewer);
        add_laser(viewer, now_s);
    }
    *count = BUFFER_COUNT(&viewer->marks, mark_t);
    return BUFFER_ITEMS(&viewer->marks, mark_t);
}

const sketch_t *viewer_lettering(const viewer_t *viewer, double now_s)
{
    return viewer->shown && !viewer_card(viewer, now_s) ? viewer->frame.sketch : NULL;
}
