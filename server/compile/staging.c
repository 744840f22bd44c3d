#include "server/compile/staging.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"
#include "common/base/srgb.h"
#include "server/compile/color.h"
#include "server/compile/survey.h"

#define LEAST_DISTANCE 1e-9
#define MARGIN 1.22 /* round a scene that is framed automatically */

enum { FEW_NODES = 500 };

void declare_fixed_channels(compiler_t *compiler)
{
    static const struct {
        const char *name;
        double initial, min, max;
    } fixed[CHANNEL_FIRST_PARAM] = {
        [CHANNEL_TIME] = {"clock.time", 0, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED},
        [CHANNEL_SPEED] = {"clock.speed", 1, -1000, 1000},
        [CHANNEL_PAUSED] = {"clock.paused", 0, 0, 1},
        [CHANNEL_THETA] = {"camera.theta", 45, 0, 360},
        [CHANNEL_PHI] = {"camera.phi", 25, 0, 360},
        [CHANNEL_DISTANCE] = {"camera.distance", 10, LEAST_DISTANCE, CHANNEL_UNBOUNDED},
        [CHANNEL_TARGET_X] = {"camera.target.x", 0, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED},
        [CHANNEL_TARGET_Y] = {"camera.target.y", 0, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED},
        [CHANNEL_TARGET_Z] = {"camera.target.z", 0, -CHANNEL_UNBOUNDED, CHANNEL_UNBOUNDED},
        [CHANNEL_FOV] = {"camera.fov", 60, 1, 170},
        [CHANNEL_ORTHOGRAPHIC] = {"camera.projection", 0, 0, 1},
        [CHANNEL_SIZE] = {"camera.size", 0, 0, CHANNEL_UNBOUNDED},
    };
    for (uint32_t i = 0; i < CHANNEL_FIRST_PARAM; i++) {
        compiler->channels[i] = (channel_t){
            .initial = fixed[i].initial,
            .min = fixed[i].min,
            .max = fixed[i].max,
            .name = compiler_text(compiler, fixed[i].name),
            .wraps = i == CHANNEL_THETA || i == CHANNEL_PHI,
            .rate = SCENE_NONE,
        };
    }
    compiler->channel_count = CHANNEL_FIRST_PARAM;
}

static bool read_initial(compiler_t *compiler, const json_t *value, uint32_t index)
{
    channel_t *channel = &compiler->channels[index];
    double min = channel->wraps ? -CHANNEL_UNBOUNDED : channel->min;
    double max = channel->wraps ? CHANNEL_UNBOUNDED : channel->max;
    compiler->out->written[index] = value != NULL;
    if (!read_constant(compiler, value, min, max, &channel->initial))
        return false;
    channel->initial = channel_limit(channel, channel->initial);
    return true;
}

static bool read_target(compiler_t *compiler, const json_t *value)
{
    double target[3] = {0};
    if (!read_constants(compiler, value, 3, target))
        return false;
    for (int i = 0; i < 3; i++) {
        compiler->channels[CHANNEL_TARGET_X + i].initial = target[i];
        compiler->out->written[CHANNEL_TARGET_X + i] = value != NULL;
    }
    return true;
}

static bool read_eye(compiler_t *compiler, const json_t *eye, const json_t *target)
{
    scene_header_t *header = &compiler->header;
    const group_t groups[] = {{header->eye, 3}, {header->target, 3}, {0}};
    program_t none;
    header->eye_by_formula = true;
    return read_formulas(compiler, eye, 3, header->eye) &&
           read_formulas(compiler, target, 3, header->target) &&
           compiler_emit(compiler, eye, groups, &none);
}

static bool read_depth_range(compiler_t *compiler, const json_t *near_value,
                             const json_t *far_value)
{
    double near = 0;
    double far = 0;
    if (!read_constant(compiler, near_value, 1e-9, CHANNEL_UNBOUNDED, &near) ||
        !read_constant(compiler, far_value, 1e-9, CHANNEL_UNBOUNDED, &far))
        return false;
    if (far_value && far <= near)
        return refuse(compiler, far_value, "expected \"far\" to be more than \"near\", %g", near);
    compiler->header.near = (float)near;
    compiler->header.far = (float)far;
    return true;
}

bool compile_camera(compiler_t *compiler, const json_t *camera)
{
    enum { THETA, PHI, DISTANCE, TARGET, EYE, FOV, PROJECTION, SIZE, NEAR, FAR, CLOSEST, COUNT };
    static const char *const keys[COUNT] = {"theta", "phi", "distance",   "target",
                                            "eye",   "fov", "projection", "size",
                                            "near",  "far", "closest"};
    static const char *const projections[] = {"perspective", "orthographic"};
    const json_t *found[COUNT];
    uint32_t orthographic = 0;
    if (!read_members(compiler, camera, KEYS(keys), found) ||
        !read_word(compiler, found[PROJECTION], KEYS(projections), &orthographic))
        return false;
    compiler->channels[CHANNEL_ORTHOGRAPHIC].initial = orthographic;
    compiler->out->written[CHANNEL_ORTHOGRAPHIC] = found[PROJECTION] != NULL;

    channel_t *distance = &compiler->channels[CHANNEL_DISTANCE];
    if (found[EYE] && found[CLOSEST])
        return refuse_key(compiler, found[CLOSEST], "the distance follows from \"eye\"");
    if (!read_constant(compiler, found[CLOSEST], distance->min, distance->max, &distance->min))
        return false;
    for (uint32_t key = THETA; key <= DISTANCE; key++) {
        if (found[EYE] && found[key])
            return refuse_key(compiler, found[key],
                              "this follows from \"eye\": give one or the other");
        if (!read_initial(compiler, found[key], CHANNEL_THETA + key))
            return false;
    }
    return (found[EYE] ? read_eye(compiler, found[EYE], found[TARGET])
                       : read_target(compiler, found[TARGET])) &&
           read_initial(compiler, found[FOV], CHANNEL_FOV) &&
           read_initial(compiler, found[SIZE], CHANNEL_SIZE) &&
           read_depth_range(compiler, found[NEAR], found[FAR]);
}

bool compile_lighting(compiler_t *compiler, const json_t *light, const json_t *background)
{
    enum { FROM, COLOR, INTENSITY, AMBIENT, SHADOWS, COUNT };
    static const char *const keys[COUNT] = {"from", "color", "intensity", "ambient", "shadows"};
    scene_header_t *header = &compiler->header;
    const json_t *found[COUNT];
    double from[3] = {0.15, 1, 0.5};
    float color[3] = {1, 0.98F, 0.94F};
    double intensity = 1;
    double ambient = 0.3;
    header->shadows = true;
    glm_vec3_copy((vec3){0.075F, 0.09F, 0.125F}, header->background);
    if (!read_constant_color(compiler, background, header->background) ||
        !read_members(compiler, light, KEYS(keys), found) ||
        !read_constants(compiler, found[FROM], 3, from) ||
        !read_constant_color(compiler, found[COLOR], color) ||
        !read_constant(compiler, found[INTENSITY], 0, 10, &intensity) ||
        !read_constant(compiler, found[AMBIENT], 0, 1, &ambient) ||
        !read_flag(compiler, found[SHADOWS], &header->shadows))
        return false;

    double length = sqrt(from[0] * from[0] + from[1] * from[1] + from[2] * from[2]);
    if (length == 0)
        return refuse(compiler, found[FROM], "expected a direction, not [0, 0, 0]");
    for (int i = 0; i < 3; i++) {
        header->light_direction[i] = (float)(from[i] / length);
        header->light_color[i] = srgb_to_linear(color[i]) * (float)intensity;
    }
    header->ambient = (float)ambient;
    return true;
}

void frame_scene(compiled_t *compiled)
{
    /* The scene is not published yet, so it is still ours to change. */
    scene_t *scene = compiled->scene;
    scene_header_t *header = scene->bytes;
    channel_t *channels = (channel_t *)(header + 1);
    _Static_assert(SECTION_CHANNELS == 0, "the channels follow the header");

    /* Uneven times, so that no common period shows every sample at the same place. */
    static const double times[] = {0, 0.7, 1.6, 2.9, 4.3, 6.1};
    bool automatic = !header->eye_by_formula &&
                     !(compiled->written[CHANNEL_DISTANCE] && compiled->written[CHANNEL_TARGET_X]);
    /* Every vertex is worth a visit only where there are few nodes. */
    survey_plan_t plan = {times, automatic ? COUNT_OF(times) : 1, DETAIL_LIGHT,
                          .exact = automatic && scene->id_count <= FEW_NODES};
    survey_t survey = survey_scene(compiled, plan);

    double centre[3];
    double square = 0;
    for (int i = 0; i < 3; i++) {
        channel_t *target = &channels[CHANNEL_TARGET_X + i];
        if (automatic && !compiled->written[CHANNEL_TARGET_X])
            target->initial = channel_limit(target, (survey.min[i] + survey.max[i]) / 2);
        centre[i] = target->initial;
        square += pow(maths_max(survey.max[i] - centre[i], centre[i] - survey.min[i]), 2);
    }
    plan.centre = centre;
    double radius = plan.exact ? MARGIN * survey_scene(compiled, plan).radius : sqrt(square);
    radius = radius > 0 ? maths_clamp(radius, 1e-9, CHANNEL_UNBOUNDED) : 1;
    header->radius = (float)radius;

    channel_t *distance = &channels[CHANNEL_DISTANCE];
    if (!compiled->written[CHANNEL_DISTANCE])
        distance->initial =
            channel_limit(distance, radius / maths_sine(channels[CHANNEL_FOV].initial / 720));
    /* Far enough either way for any use, and near enough to find the way back. */
    if (distance->min == LEAST_DISTANCE)
        distance->min = maths_min(distance->initial, radius) / 1000;
    distance->max = maths_max(distance->initial, radius) * 1000;
    if (channels[CHANNEL_SIZE].initial > 0)
        channels[CHANNEL_SIZE].min = channels[CHANNEL_SIZE].initial / 1000;
}
