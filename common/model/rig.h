/* The animation of imported models. A clip's time is a function of the scene's, so pause and scrub
 * need nothing more. */
#ifndef COMMON_MODEL_RIG_H
#define COMMON_MODEL_RIG_H

#include <cglm/types.h>
#include <stdbool.h>
#include <stdint.h>

/* What a track moves. The weight of morph target n is TRACK_WEIGHT + n. */
enum { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHT };

/* Keys are joined by straight lines; two at one time make a step. */
typedef struct {
    uint32_t clip, path;
    uint32_t first; /* in the numbers: the keys' times, then their values */
    uint32_t key_count;
} track_t;

/* A node of a model. A clip that moves it has all three of its transform's tracks. */
typedef struct {
    uint32_t rig;
    uint32_t first_track, track_count;
    float rest[4][3]; /* columns */
} limb_t;

/* One use of a model in a scene. */
typedef struct {
    uint32_t clip, time;            /* shared refs */
    uint32_t durations, clip_count; /* in the numbers */
} rig_t;

typedef struct {
    uint32_t node;
    float from_mesh[4][3]; /* the inverse of its matrix when the mesh was bound */
} bone_t;

/* Where a rig is in its animation. */
typedef struct {
    uint32_t clip;
    float time;
} playhead_t;

static inline uint32_t track_width(uint32_t path)
{
    return path == TRACK_ROTATION ? 4 : path < TRACK_WEIGHT ? 3 : 1;
}

/* The value between two keys. Rotations are quaternions, as x, y, z, w. */
void track_mix(uint32_t path, const float *from, const float *to, float share, float *out);

/* Clips loop. A clip that the rig does not have is the rest pose. */
playhead_t rig_playhead(const rig_t *rig, const float *numbers, const double *shared);

void limb_matrix(const limb_t *limb, const track_t *tracks, const float *numbers,
                 playhead_t playhead, mat4 out);

/* Replaces those of the weights that the clip moves. */
void limb_weights(const limb_t *limb, const track_t *tracks, const float *numbers,
                  playhead_t playhead, float *weights, uint32_t count);

void affine_expand(const float columns[4][3], mat4 out);

#endif
