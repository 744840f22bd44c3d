#include "client/render/passes.h"

#include "client/render/shadow.h"

enum { MATERIAL_VECTORS = 4 };

static bool build(passes_t *passes, pass_t pass, char log[GL_LOG_BYTES])
{
    static const char *const files[PASS_COUNT][2] = {
        [PASS_SHADOW] = {"shadow.vert", "shadow.frag"},
        [PASS_SURFACE] = {"surface.vert", "surface.frag"},
        [PASS_CUTOUT_SHADOW] = {"shadow.vert", "cutout.frag"},
        [PASS_MODEL] = {"surface.vert", "model.frag"},
        [PASS_LINE] = {"line.vert", "line.frag"},
        [PASS_POINT] = {"point.vert", "point.frag"},
        [PASS_SKETCH] = {"sketch.vert", "line.frag"},
        [PASS_EDGES] = {"edge.vert", "edge.frag"},
        [PASS_NORMALS] = {"normal.vert", "line.frag"},
    };
    static const char *const samplers[] = {
        [MAP_COLOR] = "color_map",         [MAP_EMISSION] = "emission_map",
        [MAP_METAL] = "metal_map",         [MAP_NORMAL] = "normal_map",
        [MAP_OCCLUSION] = "occlusion_map", [SHADOW_UNIT] = "shadow_map",
    };
    GLuint program = passes->programs[pass] = gl_build_program(files[pass][0], files[pass][1], log);
    if (!program)
        return false;
    glUseProgram(program);
    for (GLint unit = 0; unit <= SHADOW_UNIT; unit++)
        glUniform1i(glGetUniformLocation(program, samplers[unit]), unit);
    passes->material_locations[pass] = glGetUniformLocation(program, "material");
    return true;
}

bool passes_init(passes_t *passes, char log[GL_LOG_BYTES])
{
#ifdef GL_PROGRAM_POINT_SIZE /* which WebGL always has on */
    glEnable(GL_PROGRAM_POINT_SIZE);
#endif
    return build(passes, PASS_SHADOW, log) && build(passes, PASS_SURFACE, log);
}

void passes_free(passes_t *passes)
{
    for (int pass = 0; pass < PASS_COUNT; pass++)
        glDeleteProgram(passes->programs[pass]);
}

static pass_t choose(const prop_t *prop, bool for_shadow)
{
    const look_t *look = prop->look;
    bool model = look->shape == SHAPE_MODEL;
    if (for_shadow) {
        bool holed =
            model ? look->material.alpha != ALPHA_OPAQUE : look->material.maps[MAP_COLOR].asset;
        return holed ? PASS_CUTOUT_SHADOW : PASS_SHADOW;
    }
    if (prop->mesh.corners < 3)
        return prop->mesh.corners == 2 ? PASS_LINE : PASS_POINT;
    return model ? PASS_MODEL : PASS_SURFACE;
}

static void bind_maps(const prop_t *prop)
{
    static const GLint wraps[WRAP_COUNT] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    for (int map = MAP_COUNT - 1; map >= 0; map--) {
        const map_use_t *use = &prop->look->material.maps[map];
        if (!prop->textures[map] && prop->look->shape != SHAPE_MODEL)
            continue;
        /* A sampler that a branch never reaches must still have a texture. */
        glActiveTexture(GL_TEXTURE0 + (GLenum)map);
        glBindTexture(GL_TEXTURE_2D, prop->textures[prop->textures[map] ? map : MAP_COLOR]);
        if (!use->asset)
            continue;
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[use->wrap[0]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[use->wrap[1]]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, use->blocky ? GL_NEAREST : GL_LINEAR);
    }
}

static float flag(bool on)
{
    return on ? 1.0F : 0.0F;
}

/* The opacity below which nothing is drawn. A shadow is all or nothing, even of what blends. */
static float cutoff_of(const look_t *look, bool for_shadow)
{
    if (look->shape != SHAPE_MODEL || (for_shadow && look->material.alpha == ALPHA_BLEND))
        return 0.5F;
    return look->material.alpha == ALPHA_MASK ? look->material.cutoff : 0;
}

void passes_use(passes_t *passes, const prop_t *prop, bool for_shadow)
{
    char log[GL_LOG_BYTES];
    pass_t pass = choose(prop, for_shadow);
    if (!passes->programs[pass] && !build(passes, pass, log))
        pass = for_shadow ? PASS_SHADOW : PASS_SURFACE; /* a plainer picture is better than none */
    glUseProgram(passes->programs[pass]);
    if (pass == PASS_SHADOW || pass == PASS_LINE)
        return;

    /* As shaders/common.glsl names them. */
    const look_t *look = prop->look;
    const material_t *own = &look->material;
    const float material[MATERIAL_VECTORS][4] = {
        {look->tiling[0], look->tiling[1], cutoff_of(look, for_shadow), prop->mesh.point_size},
        {own->metal, own->roughness, flag(own->unlit), flag(own->alpha == ALPHA_BLEND)},
        {own->emission[0], own->emission[1], own->emission[2], flag(own->maps[MAP_COLOR].asset)},
        {flag(own->maps[MAP_EMISSION].asset), flag(own->maps[MAP_METAL].asset),
         own->maps[MAP_NORMAL].asset ? own->normal_scale : 0, flag(own->maps[MAP_OCCLUSION].asset)},
    };
    glUniform4fv(passes->material_locations[pass], MATERIAL_VECTORS, &material[0][0]);
    bind_maps(prop);
}

bool passes_use_plain(passes_t *passes, pass_t pass, const float settings[8])
{
    char log[GL_LOG_BYTES];
    if (!passes->programs[pass] && !build(passes, pass, log))
        return false;
    glUseProgram(passes->programs[pass]);
    glUniform4fv(passes->material_locations[pass], 2, settings);
    return true;
}
