#include "client/render/renderer.h"

#include <cglm/cglm.h>
#include <stdlib.h>

#include "client/render/annotations.h"
#include "client/render/draw_list.h"
#include "client/render/shadow.h"
#include "common/base/memory.h"

/* The uniform block in shaders/common.glsl. */
typedef struct {
    mat4 camera, light;
    vec4 eye;
    vec3 light_direction;
    float shadow_texel;
    vec3 light_color;
    float ambient;
    vec2 viewport;
    float line_width, scene_radius;
} uniforms_t;

struct renderer {
    passes_t passes;
    GLuint uniform_buffer, placement_buffer;
    shadow_t shadow;
    textures_t textures;
    props_t props;
    draw_list_t list;
    annotations_t annotations;

    /* What the GPU holds now. */
    uint32_t scene_serial, assets_serial, pose_serial;
    mat4 shadow_matrix;
};

renderer_t *renderer_create(image_source_t images, char log[GL_LOG_BYTES])
{
    renderer_t *renderer = memory_alloc(1, sizeof *renderer);
    renderer->textures.source = images;
    if (!passes_init(&renderer->passes, log)) {
        renderer_destroy(renderer);
        return NULL;
    }
    glGenBuffers(1, &renderer->uniform_buffer);
    glGenBuffers(1, &renderer->placement_buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniform_buffer);
    /* WebGL draws nothing with a block that is empty, even a sketch with no scene behind it. */
    glBufferData(GL_UNIFORM_BUFFER, sizeof(uniforms_t), NULL, GL_STREAM_DRAW);
    shadow_init(&renderer->shadow);
    return renderer;
}

void renderer_destroy(renderer_t *renderer)
{
    if (!renderer)
        return;
    passes_free(&renderer->passes);
    glDeleteBuffers(1, &renderer->uniform_buffer);
    glDeleteBuffers(1, &renderer->placement_buffer);
    shadow_free(&renderer->shadow);
    textures_free(&renderer->textures);
    props_free(&renderer->props);
    draw_list_free(&renderer->list);
    annotations_free(&renderer->annotations);
    free(renderer);
}

/* Brings the GPU's meshes and placements up to date. Returns whether anything moved. */
static bool upload_scene(renderer_t *renderer, const frame_t *frame, const camera_t *camera)
{
    bool moved = frame->pose_serial != renderer->pose_serial;
    if (frame->scene_serial != renderer->scene_serial) {
        props_build(&renderer->props, frame, &renderer->textures);
    } else if (moved) {
        if (frame->assets_serial != renderer->assets_serial)
            props_upgrade(&renderer->props, frame, &renderer->textures);
        props_update(&renderer->props, frame);
    }
    renderer->assets_serial = frame->assets_serial;
    renderer->scene_serial = frame->scene_serial;
    renderer->pose_serial = frame->pose_serial;

    draw_list_t *list = &renderer->list;
    glBindBuffer(GL_ARRAY_BUFFER, renderer->placement_buffer);
    if (moved || draw_list_depends_on_camera(list)) {
        draw_list_build(list, &renderer->props, frame->pose, camera);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)list->placements.size, list->placements.data,
                     GL_STREAM_DRAW);
    }
    return moved;
}

/* In pixels: over 4 at 1080p. */
static float line_width(float width, float height)
{
    return glm_max(glm_min(width, height) / 256, 1.5F);
}

/* Moves a projection from the area of the picture that it was made for to the window. */
static void fit_projection(area_t fit, area_t window, mat4 projection)
{
    mat4 place = GLM_MAT4_IDENTITY_INIT;
    place[0][0] = fit.width / window.width;
    place[1][1] = fit.height / window.height;
    place[3][0] = (2 * (fit.x - window.x) + fit.width) / window.width - 1;
    place[3][1] = 1 - (2 * (fit.y - window.y) + fit.height) / window.height;
    glm_mat4_mul(place, projection, projection);
}

static void fill_uniforms(const frame_t *frame, const pane_t *pane, float width, float height,
                          uniforms_t *uniforms)
{
    const scene_t *scene = frame->pose->scene;
    camera_t camera = pane->camera;
    vec3 anchor;
    draw_list_anchor(scene, anchor);
    for (int i = 0; i < 3; i++) {
        camera.eye[i] -= anchor[i];
        camera.target[i] -= anchor[i];
    }
    *uniforms = (uniforms_t){
        .ambient = scene->header->ambient,
        .viewport = {width, height},
        .line_width = line_width(frame->screen.width, frame->screen.height) * width /
                      frame->screen.window.width,
        .scene_radius = scene->header->radius,
    };
    mat4 view;
    mat4 projection;
    camera_matrices(&camera, (float)area_aspect(pane->fit), view, projection);
    fit_projection(pane->fit, frame->screen.window, projection);
    glm_mat4_mul(projection, view, uniforms->camera);
    uniforms->shadow_texel = shadow_fit(scene, &camera, uniforms->light);

    /* Without perspective the eye is a direction. */
    uniforms->eye[3] = (float)(1 - camera.orthographic);
    for (int i = 0; i < 3; i++) {
        uniforms->eye[i] = (float)(camera.eye[i] - camera.orthographic * camera.target[i]);
        uniforms->light_direction[i] = scene->header->light_direction[i];
        uniforms->light_color[i] = scene->header->light_color[i];
    }
}

static void set_capability(GLenum capability, bool on)
{
    if (on)
        glEnable(capability);
    else
        glDisable(capability);
}

static void draw_shadows(renderer_t *renderer, bool wanted)
{
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow.framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 2);
    const run_t *runs = BUFFER_ITEMS(&renderer->list.runs, run_t);
    for (size_t i = 0; wanted && i < BUFFER_COUNT(&renderer->list.runs, run_t); i++) {
        const gpu_mesh_t *mesh = &runs[i].prop->mesh;
        bool blends = runs[i].prop->look->material.alpha == ALPHA_BLEND;
        if ((runs[i].translucent && !blends) || mesh->corners < 3)
            continue;
        passes_use(&renderer->passes, runs[i].prop, true);
        /* The light sees what an eye would, so no shadow comes from a face that is not drawn. */
        set_capability(GL_CULL_FACE, mesh->one_sided);
        glFrontFace(runs[i].mirrored ? GL_CW : GL_CCW);
        gpu_mesh_draw(mesh, runs[i].first, runs[i].count);
    }
}

/* A ribbon faces the eye, so half of it would sink into a surface that it lies on. Where there are
 * lines, surfaces step back by as much as they slope across that half. */
static void make_way_for_lines(const props_t *props, float width)
{
    bool lines = false;
    for (uint32_t i = 0; i < props->count; i++)
        lines |= props->items[i].mesh.corners == 2;
    glPolygonOffset(lines ? 0.75F * width : 0, 0);
}

static void draw_run(renderer_t *renderer, const run_t *run)
{
    const gpu_mesh_t *mesh = &run->prop->mesh;
    passes_use(&renderer->passes, run->prop, false);
    glFrontFace(run->mirrored ? GL_CW : GL_CCW);
    glDepthMask(!run->translucent);
    set_capability(GL_POLYGON_OFFSET_FILL, mesh->corners == 3);
    set_capability(GL_BLEND, run->translucent);

    /* What can be seen through shows its far side first. */
    bool both_sides =
        run->translucent && mesh->corners == 3 && !(run->prop->geometry && mesh->one_sided);
    set_capability(GL_CULL_FACE, mesh->one_sided || both_sides);
    if (both_sides) {
        glCullFace(GL_FRONT);
        gpu_mesh_draw(mesh, run->first, run->count);
        glCullFace(GL_BACK);
    }
    gpu_mesh_draw(mesh, run->first, run->count);
}

static void prepare(renderer_t *renderer, const frame_t *frame, const pane_t *pane, int width,
                    int height)
{
    glDepthMask(true);
    bool moved = upload_scene(renderer, frame, &pane->camera);
    uniforms_t uniforms;
    fill_uniforms(frame, pane, (float)width, (float)height, &uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);

    for (int i = 0; i < 4; i++)
        moved = moved || !glm_vec4_eqv(uniforms.light[i], renderer->shadow_matrix[i]);
    glm_mat4_copy(uniforms.light, renderer->shadow_matrix);
    if (moved)
        draw_shadows(renderer, frame->pose->scene->header->shadows);
    make_way_for_lines(&renderer->props, uniforms.line_width);
}

static void clip_to(area_t clip, area_t window, int width, int height)
{
    float x = (float)width / window.width;
    float y = (float)height / window.height;
    clip.x -= window.x;
    clip.y -= window.y;
    glEnable(GL_SCISSOR_TEST);
    glScissor((GLint)(x * clip.x), height - (GLint)(y * (clip.y + clip.height)),
              (GLsizei)(x * clip.width + 0.5F), (GLsizei)(y * clip.height + 0.5F));
}

void renderer_draw(renderer_t *renderer, const frame_t *frame, GLuint framebuffer, int width,
                   int height)
{
    static const float empty[3] = {0.075F, 0.09F, 0.125F};
    static const float black[3] = {0};
    const float *background = !frame         ? empty
                              : frame->blank ? black
                                             : frame->pose->scene->header->background;
    size_t pane_count = frame && !frame->blank ? frame->pane_count : 0;
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(true);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glClearColor(background[0], background[1], background[2], 1);

    /* Shadows come before the picture is begun, which spares a phone storing and reloading it. */
    for (size_t pane = 0; pane == 0 || pane < pane_count; pane++) {
        if (pane_count > 0)
            prepare(renderer, frame, &frame->panes[pane], width, height);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(0, 0, width, height);
        if (pane == 0)
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        if (pane_count > 1)
            clip_to(frame->panes[pane].clip, frame->screen.window, width, height);
        for (size_t i = 0; pane_count > 0 && i < BUFFER_COUNT(&renderer->list.runs, run_t); i++)
            draw_run(renderer, &BUFFER_ITEMS(&renderer->list.runs, run_t)[i]);
        if (frame && frame->sketch)
            annotations_draw(&renderer->annotations, &renderer->passes, &renderer->props, frame,
                             pane);
    }
}
