/* Assimp reads every sampler as linear, so steps and splines are rewritten as linear keys. */
#include <stdlib.h>
#include <string.h>

#include "server/import/gltf/document.h"

/* Pieces to a span of a spline. Those that a straight line can stand for are dropped later. */
enum { SPLINE_PIECES = 32, FEW_SPLINE_PIECES = 4, MANY_KEYS = 5000 };

typedef struct {
    floats_t times, values;
    size_t width; /* numbers in one value */
    buffer_t new_times, new_values;
} curve_t;

static float *add_key(curve_t *curve, float time)
{
    *BUFFER_PUSH(&curve->new_times, float) = time;
    return buffer_extend(&curve->new_values, curve->width * sizeof(float));
}

static void copy_key(curve_t *curve, size_t time, size_t value)
{
    memcpy(add_key(curve, curve->times.values[time]), &curve->values.values[value * curve->width],
           curve->width * sizeof(float));
}

static void rewrite_steps(curve_t *curve)
{
    for (size_t key = 0; key < curve->times.count; key++) {
        if (key > 0)
            copy_key(curve, key, key - 1);
        copy_key(curve, key, key);
    }
}

/* Each key has three values: the tangent in, the point, and the tangent out. */
static void rewrite_spline(curve_t *curve)
{
    size_t width = curve->width;
    size_t last = curve->times.count - 1;
    int pieces = last > MANY_KEYS ? FEW_SPLINE_PIECES : SPLINE_PIECES;
    for (size_t key = 0; key < last; key++) {
        const float *from = &curve->values.values[(3 * key + 1) * width];
        const float *to = from + 3 * width;
        float span = curve->times.values[key + 1] - curve->times.values[key];
        for (int piece = 0; piece < pieces; piece++) {
            float s = (float)piece / (float)pieces;
            float eased = s * s * (3 - 2 * s);
            float *out = add_key(curve, curve->times.values[key] + s * span);
            for (size_t i = 0; i < width; i++) {
                out[i] = (1 - eased) * from[i] + eased * to[i] +
                         span * s * (1 - s) * ((1 - s) * from[width + i] - s * (to - width)[i]);
            }
        }
    }
    copy_key(curve, last, 3 * last + 1);
}

static bool make_linear(gltf_t *gltf, cJSON *sampler)
{
    const char *kind = cJSON_GetStringValue(member(sampler, "interpolation"));
    bool spline = kind && strcmp(kind, "CUBICSPLINE") == 0;
    if (!spline && !(kind && strcmp(kind, "STEP") == 0))
        return accessor_make_plain(gltf, member(sampler, "input"), false) &&
               accessor_make_plain(gltf, member(sampler, "output"), false);

    curve_t curve = {0};
    bool sound =
        accessor_read(gltf, referred(gltf, LIST_ACCESSORS, sampler, "input"), &curve.times) &&
        accessor_read(gltf, referred(gltf, LIST_ACCESSORS, sampler, "output"), &curve.values);
    size_t value_count = curve.times.count * (spline ? 3 : 1);
    if (sound && curve.values.count % value_count != 0)
        sound = fail(gltf->job->err,
                     "the file is damaged: an animation's times and values do not match");
    if (sound) {
        curve.width = curve.values.count / value_count * curve.values.width;
        (spline ? rewrite_spline : rewrite_steps)(&curve);
        floats_t times = {BUFFER_ITEMS(&curve.new_times, float),
                          BUFFER_COUNT(&curve.new_times, float), 1};
        floats_t values = {BUFFER_ITEMS(&curve.new_values, float),
                           BUFFER_COUNT(&curve.new_values, float) / curve.values.width,
                           curve.values.width};
        put(sampler, "input", cJSON_CreateNumber((double)accessor_add(gltf, times)));
        put(sampler, "output", cJSON_CreateNumber((double)accessor_add(gltf, values)));
        put(sampler, "interpolation", cJSON_CreateString("LINEAR"));
    }
    free(curve.times.values);
    free(curve.values.values);
    buffer_free(&curve.new_times);
    buffer_free(&curve.new_values);
    return sound;
}

/* Assimp keeps the parts of a transform that a clip leaves alone only where the node states them.
 */
static void state_transform(cJSON *node)
{
    if (!node || member(node, "matrix"))
        return;
    if (!member(node, "translation"))
        put(node, "translation", cJSON_CreateIntArray((int[]){0, 0, 0}, 3));
    if (!member(node, "rotation"))
        put(node, "rotation", cJSON_CreateIntArray((int[]){0, 0, 0, 1}, 4));
    if (!member(node, "scale"))
        put(node, "scale", cJSON_CreateIntArray((int[]){1, 1, 1}, 3));
}

bool make_animations_linear(gltf_t *gltf)
{
    cJSON *animation;
    cJSON_ArrayForEach (animation, member(gltf->root, "animations")) {
        cJSON *sampler;
        cJSON_ArrayForEach (sampler, member(animation, "samplers")) {
            if (!make_linear(gltf, sampler))
                return false;
        }
        cJSON *channels = member(animation, "channels");
        for (cJSON *channel = channels ? channels->child : NULL, *next; channel; channel = next) {
            next = channel->next;
            cJSON *node = referred(gltf, LIST_NODES, member(channel, "target"), "node");
            state_transform(node);
            if (!node) /* its target is an extension's, which has been warned of */
                cJSON_Delete(cJSON_DetachItemViaPointer(channels, channel));
        }
    }
    return true;
}
