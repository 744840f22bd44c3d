#include "client/core/teach/tutor.h"

#include "client/core/teach/layout.h"

void tutor_free(tutor_t *tutor)
{
    probe_free(&tutor->probe);
    buffer_free(&tutor->scratch);
    sketch_free(&tutor->sketches[0]);
    sketch_free(&tutor->sketches[1]);
}

static bool shows_node_matrices(const moment_t *moment)
{
    return moment->lecture->views.on[VIEW_MATRICES] && moment->selected != SCENE_NONE;
}

/* With no node selected, the matrices that there are to show are the camera's. */
static bool shows_camera_matrices(const moment_t *moment)
{
    const bool *on = moment->lecture->views.on;
    return on[VIEW_CAMERA] || (on[VIEW_MATRICES] && moment->selected == SCENE_NONE);
}

static void add_panel(layout_t *layout, panel_kind_t kind)
{
    layout->panels[layout->panel_count++].kind = kind;
}

static void choose_panels(tutor_t *tutor, findings_t *findings, layout_t *layout)
{
    const moment_t *moment = findings->moment;
    const bool *on = moment->lecture->views.on;
    bool building = moment->overrides.built != SCENE_NONE;
    if (shows_node_matrices(moment)) {
        matrices_find_node(findings, &tutor->probe);
        add_panel(layout, PANEL_NODE);
    }
    /* A node that is frozen or half built is not following its formulas. */
    if (shows_node_matrices(moment) && scene_node_of(moment->scene, moment->selected)->transcript &&
        !building && !overrides_freeze(&moment->overrides, moment->selected))
        add_panel(layout, PANEL_FORMULAS);
    if (shows_camera_matrices(moment)) {
        matrices_find_camera(findings, &tutor->probe);
        add_panel(layout, PANEL_CAMERA);
    }
    if (on[VIEW_TREE]) {
        tree_find(findings, &tutor->scratch);
        add_panel(layout, PANEL_TREE);
    }
    if (building)
        add_panel(layout, PANEL_BUILD);
    if (on[VIEW_INPUT])
        add_panel(layout, PANEL_INPUT);
}

static void label_node(const moment_t *moment, uint32_t id, const char *text, color_t color,
                       easel_t *easel)
{
    if (id == SCENE_NONE || !moment->pose->visible[id])
        return;
    point_t origin = point_of_floats(moment->pose->world[id][3]);
    easel_label(easel, origin, origin, text, color);
}

/* The scene's own labels come this way too, so that they keep clear of ours. */
static void label_nodes(const moment_t *moment, easel_t *easel)
{
    const scene_t *scene = moment->scene;
    for (uint32_t i = 0; i < moment->lecture->views.frozen_count; i++)
        label_node(moment, moment->overrides.frozen[i], "frozen", COLOR_ACCENT, easel);
    if (shows_node_matrices(moment) && !scene_node_of(scene, moment->selected)->label)
        label_node(moment, moment->selected, words_node(scene, moment->selected).text, COLOR_INK,
                   easel);
    for (const node_t *node = scene->nodes; node < scene->nodes + scene->node_count; node++) {
        for (uint32_t copy = 0; node->label && copy < node->copies; copy++)
            label_node(moment, node->first_id + copy, scene_text(scene, node->label), COLOR_INK,
                       easel);
    }
}

static void draw_figures(tutor_t *tutor, const findings_t *findings, easel_t *easel)
{
    const moment_t *moment = findings->moment;
    if (moment->lecture->views.on[VIEW_PATH])
        paths_draw(moment, &tutor->probe, easel);
    if (moment->lecture->views.on[VIEW_TREE])
        tree_draw(findings, easel);
    if (shows_node_matrices(moment) || moment->overrides.built != SCENE_NONE)
        axes_draw_node(moment, &tutor->probe, easel);
    else if (shows_camera_matrices(moment) && !moment->lecture->views.on[VIEW_FRUSTUM])
        axes_draw_world(easel);
    label_nodes(moment, easel);
}

static void draw_border(sketch_t *sketch, area_t area, float width, color_t color)
{
    float right = area.x + area.width;
    float bottom = area.y + area.height;
    const dot_t corners[] = {
        {area.x, area.y, -1}, {right, area.y, -1}, {right, bottom, -1}, {area.x, bottom, -1}};
    for (int i = 0; i < 4; i++)
        sketch_line(sketch, corners[i], corners[(i + 1) % 4], 2 * width, color);
}

/* A look around moves the outside camera, where there is one. */
static void place_panes(const moment_t *moment, probe_t *probe, const layout_t *layout,
                        const roaming_t *roaming, double now_s, frame_t *frame)
{
    pane_t *first = &frame->panes[0];
    if (!moment->lecture->views.on[VIEW_FRUSTUM]) {
        first->fit = layout->scene;
        return;
    }
    pane_t *second = &frame->panes[frame->pane_count++];
    layout_split(layout, &first->fit, &second->fit);

    double values[CHANNEL_MAX];
    outside_frame(moment, probe, area_aspect(first->fit), values);
    camera_t outside = camera_orbit(moment->scene, values);
    first->camera = roaming_camera(roaming, moment->scene, &outside, values, now_s);
    first->camera.near = first->camera.distance / 20;
    first->camera.far = first->camera.distance + 2 * outside.distance;

    second->camera = moment->camera;
    first->clip = first->fit;
    second->clip = second->fit;
}

bool tutor_compose(tutor_t *tutor, const moment_t *moment, const roaming_t *roaming, double now_s,
                   frame_t *frame)
{
    bool split = moment->lecture->views.on[VIEW_FRUSTUM];
    findings_t findings = {.moment = moment};
    layout_t layout = {0};
    choose_panels(tutor, &findings, &layout);
    if (frame->screen.bare)
        layout.panel_count = 0;
    layout_arrange(&layout, &findings, frame->screen, split);
    place_panes(moment, &tutor->probe, &layout, roaming, now_s, frame);

    sketch_t *sketch = &tutor->sketches[0];
    sketch_t last = *sketch;
    *sketch = tutor->sketches[1];
    tutor->sketches[1] = last;
    sketch_clear(sketch);
    for (pane_t *pane = frame->panes; pane < frame->panes + frame->pane_count; pane++) {
        bool outside = split && pane == frame->panes;
        easel_t easel;
        easel_begin(&easel, sketch, pane, frame->screen, layout.font_size);
        if (!split)
            easel.room = layout.readable;
        if (outside)
            outside_draw(moment, &easel);
        else
            draw_figures(tutor, &findings, &easel);
        if (split && !outside)
            draw_border(sketch, pane->fit, easel.line_width, COLOR_ACCENT);
        if (!frame->screen.bare)
            easel_finish(&easel, split && !outside ? "What it sees" : NULL);
        pane->sketch_end = BUFFER_COUNT(&sketch->vertices, sketch_vertex_t);
    }
    layout_draw(&layout, &findings, sketch);

    frame->sketch = sketch;
    frame->wireframe = moment->lecture->views.on[VIEW_WIREFRAME];
    frame->normals = moment->lecture->views.on[VIEW_NORMALS];
    return !sketch_equals(sketch, &last);
}
