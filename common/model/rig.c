#include "common/model/rig.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"

void track_mix(uint32_t path, const float *from, const float *to, float share, float *out)
{
    double weights[2] = {1 - share, share};
    if (path == TRACK_ROTATION) {
        /* Not glm_quat_slerp(), which collapses for nearly equal rotations of opposite sign. */
        double cosine = 0;
        for (int i = 0; i < 4; i++)
            cosine += (double)from[i] * to[i];
        double turns = atan2(sqrt(maths_max(1 - cosine * cosine, 0)), fabs(cosine)) / TAU;
        for (int i = 0; i < 2 && turns > 1e-4; i++)
            weights[i] = maths_sine(weights[i] * turns) / maths_sine(turns);
        weights[1] = cosine < 0 ? -weights[1] : weights[1];
    }
    for (uint32_t i = 0; i < track_width(path); i++)
        out[i] = (float)(weights[0] * from[i] + weights[1] * to[i]);
}

static void sample(const track_t *track, const float *numbers, float time, float *out)
{
    const float *times = numbers + track->first;
    const float *values = times + track->key_count;
    size_t before = 0;
    for (size_t end = track->key_count; end - before > 1;) {
        size_t middle = (before + end) / 2;
        *(times[middle] <= time ? &before : &end) = middle;
    }
    size_t after = before + 1 < track->key_count ? before + 1 : before;
    float span = times[after] - times[before];
    float share = span > 0 ? glm_clamp_zo((time - times[before]) / span) : 0;
    size_t width = track_width(track->path);
    track_mix(track->path, values + before * width, values + after * width, share, out);
}

playhead_t rig_playhead(const rig_t *rig, const float *numbers, const double *shared)
{
    double chosen = floor(shared[rig->clip] + 0.5);
    if (!(chosen >= 0 && chosen < rig->clip_count))
        return (playhead_t){.clip = UINT32_MAX};
    uint32_t clip = (uint32_t)chosen;
    double time = maths_mod(shared[rig->time], numbers[rig->durations + clip]);
    return (playhead_t){clip, fabs(time) < 1e30 ? (float)time : 0};
}

void affine_expand(const float columns[4][3], mat4 out)
{
    for (int column = 0; column < 4; column++) {
        for (int row = 0; row < 3; row++)
            out[column][row] = columns[column][row];
        out[column][3] = column == 3 ? 1 : 0;
    }
}

void limb_matrix(const limb_t *limb, const track_t *tracks, const float *numbers,
                 playhead_t playhead, mat4 out)
{
    vec4 values[TRACK_WEIGHT] = {{0}};
    bool moved = false;
    for (uint32_t i = 0; i < limb->track_count; i++) {
        const track_t *track = &tracks[limb->first_track + i];
        if (track->clip == playhead.clip && track->path < TRACK_WEIGHT) {
            sample(track, numbers, playhead.time, values[track->path]);
            moved = true;
        }
    }
    if (!moved) {
        affine_expand(limb->rest, out);
        return;
    }
    glm_quat_normalize(values[TRACK_ROTATION]);
    glm_quat_mat4(values[TRACK_ROTATION], out);
    glm_scale(out, values[TRACK_SCALE]);
    glm_vec3_copy(values[TRACK_TRANSLATION], out[3]);
}

void limb_weights(const limb_t *limb, const track_t *tracks, const float *numbers,
                  playhead_t playhead, float *weights, uint32_t count)
{
    for (uint32_t i = 0; i < limb->track_count; i++) {
        const track_t *track = &tracks[limb->first_track + i];
        if (track->clip == playhead.clip && track->path >= TRACK_WEIGHT &&
            track->path - TRACK_WEIGHT < count)
            sample(track, numbers, playhead.time, &weights[track->path - TRACK_WEIGHT]);
    }
}
