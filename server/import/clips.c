/* From Assimp's animations to tracks, without the keys that a straight line can stand for. */
#include <assimp/cimport.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "server/import/model.h"

#define TOLERANCE 1e-4F /* of a track's own range, or of a unit quaternion */

enum { MAX_CLIPS = 1000, LONGEST_SKIP = 128 };

typedef struct {
    float time, value[4];
} keyframe_t;

typedef struct {
    uint32_t node;
    track_t track;
} owned_track_t;

typedef struct {
    model_t *model;
    buffer_t tracks; /* owned_track_t */
    buffer_t keys;   /* keyframe_t: the track being read */
    uint32_t clip;
    double seconds_per_tick;
} collector_t;

static float *duration_of(const collector_t *collector, uint32_t clip)
{
    return &BUFFER_ITEMS(&collector->model->outline[BUNDLE_NUMBERS], float)[clip];
}

static void add_key(collector_t *collector, double ticks, float x, float y, float z, float w)
{
    keyframe_t key = {(float)(ticks * collector->seconds_per_tick), {x, y, z, w}};
    if (isfinite(key.time + x + y + z + w))
        buffer_append(&collector->keys, &key, sizeof key);
}

static bool line_covers(const keyframe_t *from, const keyframe_t *to, uint32_t path,
                        float tolerance)
{
    for (const keyframe_t *key = from + 1; key < to; key++) {
        float mixed[4];
        float span = to->time - from->time;
        track_mix(path, from->value, to->value, span > 0 ? (key->time - from->time) / span : 0,
                  mixed);
        for (uint32_t i = 0; i < track_width(path); i++) {
            if (fabsf(mixed[i] - key->value[i]) > tolerance)
                return false;
        }
    }
    return true;
}

/* Returns how many keys are left, at the start of the array. */
static size_t drop_needless(keyframe_t *keys, size_t count, uint32_t path)
{
    float range = 0;
    for (size_t key = 0; key < count; key++) {
        for (uint32_t i = 0; i < track_width(path); i++)
            range = fmaxf(range, fabsf(keys[key].value[i] - keys[0].value[i]));
    }
    float tolerance = TOLERANCE * (path == TRACK_ROTATION ? 1 : range);
    size_t kept = 1;
    for (size_t from = 0, to; range > 0 && from + 1 < count; from = to) {
        for (to = from + 1; to + 1 < count && to - from < LONGEST_SKIP; to++) {
            if (!line_covers(&keys[from], &keys[to + 1], path, tolerance))
                break;
        }
        keys[kept++] = keys[to];
    }
    return kept;
}

/* Turns the keys read so far into a track. */
static void finish_track(collector_t *collector, uint32_t node, uint32_t path)
{
    buffer_t *numbers = &collector->model->outline[BUNDLE_NUMBERS];
    keyframe_t *keys = BUFFER_ITEMS(&collector->keys, keyframe_t);
    size_t count = BUFFER_COUNT(&collector->keys, keyframe_t);
    if (count == 0)
        return;
    float *duration = duration_of(collector, collector->clip);
    *duration = fmaxf(*duration, keys[count - 1].time);

    count = drop_needless(keys, count, path);
    *BUFFER_PUSH(&collector->tracks, owned_track_t) = (owned_track_t){
        node, {collector->clip, path, (uint32_t)BUFFER_COUNT(numbers, float), (uint32_t)count}};
    for (size_t i = 0; i < count; i++)
        buffer_append(numbers, &keys[i].time, sizeof(float));
    for (size_t i = 0; i < count; i++)
        buffer_append(numbers, keys[i].value, track_width(path) * sizeof(float));
    buffer_truncate(&collector->keys, 0);
}

static void read_vectors(collector_t *collector, const struct aiVectorKey *keys, unsigned count,
                         struct aiVector3D rest)
{
    for (unsigned i = 0; i < count; i++)
        add_key(collector, keys[i].mTime, keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z, 0);
    if (collector->keys.size == 0)
        add_key(collector, 0, rest.x, rest.y, rest.z, 0);
}

static void read_transform(collector_t *collector, const struct aiNodeAnim *channel, uint32_t node)
{
    struct aiVector3D scale;
    struct aiQuaternion rotation;
    struct aiVector3D position;
    aiDecomposeMatrix(
        &BUFFER_ITEMS(&collector->model->nodes, const struct aiNode *)[node]->mTransformation,
        &scale, &rotation, &position);
    read_vectors(collector, channel->mPositionKeys, channel->mNumPositionKeys, position);
    finish_track(collector, node, TRACK_TRANSLATION);
    read_vectors(collector, channel->mScalingKeys, channel->mNumScalingKeys, scale);
    finish_track(collector, node, TRACK_SCALE);

    for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion q = channel->mRotationKeys[i].mValue;
        float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        add_key(collector, channel->mRotationKeys[i].mTime, q.x / length, q.y / length,
                q.z / length, q.w / length);
    }
    if (collector->keys.size == 0)
        add_key(collector, 0, rotation.x, rotation.y, rotation.z, rotation.w);
    finish_track(collector, node, TRACK_ROTATION);
}

/* Assimp splits an FBX node with pivots or pre-rotations into a chain of helpers. A channel for
 * the node itself states its whole transform, so the helpers must add nothing to it. */
static void cancel_helpers(collector_t *collector, uint32_t node)
{
    const model_t *model = collector->model;
    const struct aiNode **nodes = BUFFER_ITEMS(&model->nodes, const struct aiNode *);
    const outline_node_t *tree = BUFFER_ITEMS(&model->outline[BUNDLE_NODES], outline_node_t);
    const struct aiString *name = &nodes[node]->mName;
    for (uint32_t helper = node; (helper = tree[helper].parent) != UINT32_MAX;) {
        const char *other = nodes[helper]->mName.data;
        if (strncmp(other, name->data, name->length) != 0 ||
            strncmp(other + name->length, FBX_HELPER, strlen(FBX_HELPER)) != 0)
            return;
        for (uint32_t path = 0; path < TRACK_WEIGHT; path++) {
            float part = path == TRACK_SCALE ? 1 : 0;
            add_key(collector, 0, part, part, part, 1);
            finish_track(collector, helper, path);
        }
    }
}

static void read_weights(collector_t *collector, const struct aiMeshMorphAnim *channel,
                         uint32_t node)
{
    for (unsigned target = 0; target < GEOMETRY_MAX_TARGETS; target++) {
        for (const struct aiMeshMorphKey *key = channel->mKeys;
             key < channel->mKeys + channel->mNumKeys; key++) {
            for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
                if (key->mValues[i] == target)
                    add_key(collector, key->mTime, (float)key->mWeights[i], 0, 0, 0);
            }
        }
        finish_track(collector, node, TRACK_WEIGHT + target);
    }
}

static uint32_t find_animated(const collector_t *collector, struct aiString name)
{
    /* An FBX's morph channel is named after its node, with "*" and a mesh's number. */
    uint32_t node = find_node(collector->model, &name);
    char *star = strrchr(name.data, '*');
    if (node == UINT32_MAX && star) {
        *star = '\0';
        node = find_node(collector->model, &name);
    }
    if (node == UINT32_MAX && !collector->model->gltf)
        job_warn(collector->model->job, "the animation of \"%.100s\" is left out: it has no node",
                 name.data);
    return node;
}

static void read_clip(collector_t *collector, const struct aiAnimation *animation)
{
    enum { USUAL_TICKS_PER_SECOND = 25 };
    collector->seconds_per_tick =
        1 / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_TICKS_PER_SECOND);
    for (unsigned i = 0; i < animation->mNumChannels; i++) {
        uint32_t node = find_animated(collector, animation->mChannels[i]->mNodeName);
        if (node != UINT32_MAX) {
            read_transform(collector, animation->mChannels[i], node);
            cancel_helpers(collector, node);
        }
    }
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++) {
        uint32_t node = find_animated(collector, animation->mMorphMeshChannels[i]->mName);
        if (node != UINT32_MAX)
            read_weights(collector, animation->mMorphMeshChannels[i], node);
    }

    char fallback[24];
    snprintf(fallback, sizeof fallback, "Clip %u", collector->clip + 1);
    uint32_t name =
        add_name(collector->model, animation->mName.length ? animation->mName.data : fallback);
    *BUFFER_PUSH(&collector->model->outline[BUNDLE_CLIPS], uint32_t) = name;
}

static int compare_tracks(const void *first, const void *second)
{
    const owned_track_t *a = first;
    const owned_track_t *b = second;
    uint64_t keys[2] = {(uint64_t)a->node << 32 | a->track.first,
                        (uint64_t)b->node << 32 | b->track.first};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

/* Whether no two clips move the same node, as when an exporter writes a clip for each object. */
static bool clips_are_separate(const owned_track_t *sorted, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].node == sorted[i - 1].node &&
            sorted[i].track.clip != sorted[i - 1].track.clip)
            return false;
    }
    return true;
}

/* Makes a first clip that plays all the others together. */
static void add_joint_clip(collector_t *collector, uint32_t clip_count)
{
    model_t *model = collector->model;
    float *durations = duration_of(collector, 0);
    memmove(durations + 1, durations, clip_count * sizeof *durations);
    for (uint32_t i = 1; i <= clip_count; i++)
        durations[0] = fmaxf(durations[0], durations[i]);

    uint32_t name = add_name(model, "All");
    buffer_extend(&model->outline[BUNDLE_CLIPS], sizeof name);
    uint32_t *names = BUFFER_ITEMS(&model->outline[BUNDLE_CLIPS], uint32_t);
    memmove(names + 1, names, clip_count * sizeof *names);
    names[0] = name;
}

void add_clips(model_t *model)
{
    uint32_t clip_count = model->scene->mNumAnimations;
    if (clip_count > MAX_CLIPS)
        job_warn(model->job, "clips past the first %d are left out", MAX_CLIPS);
    clip_count = clip_count < MAX_CLIPS ? clip_count : MAX_CLIPS;
    collector_t collector = {.model = model};
    buffer_extend(&model->outline[BUNDLE_NUMBERS], (clip_count + 1) * sizeof(float));
    for (; collector.clip < clip_count; collector.clip++)
        read_clip(&collector, model->scene->mAnimations[collector.clip]);

    owned_track_t *tracks = BUFFER_ITEMS(&collector.tracks, owned_track_t);
    size_t count = BUFFER_COUNT(&collector.tracks, owned_track_t);
    if (count > 0)
        qsort(tracks, count, sizeof *tracks, compare_tracks);
    bool joined = clip_count > 1 && clips_are_separate(tracks, count);
    if (joined)
        add_joint_clip(&collector, clip_count);

    buffer_t *out = &model->outline[BUNDLE_TRACKS];
    for (size_t i = 0; i < count; i++) {
        limb_t *limb =
            &BUFFER_ITEMS(&model->outline[BUNDLE_NODES], outline_node_t)[tracks[i].node].limb;
        if (limb->track_count == 0)
            limb->first_track = (uint32_t)BUFFER_COUNT(out, track_t);
        for (uint32_t copy = 0; copy <= joined; copy++, limb->track_count++) {
            track_t *track = BUFFER_PUSH(out, track_t);
            *track = tracks[i].track;
            track->clip = copy ? 0 : track->clip + joined;
        }
    }
    buffer_free(&collector.tracks);
    buffer_free(&collector.keys);
}
