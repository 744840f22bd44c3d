/* What scenecast-import hands to the server, and what the cache keeps: a run of tagged entries. */
#ifndef SERVER_ASSETS_BUNDLE_H
#define SERVER_ASSETS_BUNDLE_H

#include "common/base/buffer.h"
#include "common/model/format.h"
#include "common/model/material.h"
#include "common/model/rig.h"

/* Raise it when the importer's output changes, so that cached bundles are baked again. */
enum { BUNDLE_VERSION = 2 };

enum {
    IMPORT_MAX_SECONDS = 120,
    IMPORT_MAX_MEMORY_GB = 8,
};

typedef enum {
    /* A model's outline: one array each. Indices count within the model. */
    BUNDLE_NODES,   /* outline_node_t, parents first */
    BUNDLE_PARTS,   /* outline_part_t */
    BUNDLE_BONES,   /* bone_t */
    BUNDLE_TRACKS,  /* track_t */
    BUNDLE_NUMBERS, /* float: the clips' durations, then the tracks' keys */
    BUNDLE_CLIPS,   /* uint32_t: their names */
    BUNDLE_NAMES,   /* texts, each with its NUL; the first is empty */
    BUNDLE_OUTLINE_COUNT,

    /* Assets, numbered from 1. A model's geometry, gzipped, is its first; the rest are WebP. */
    BUNDLE_FULL = BUNDLE_OUTLINE_COUNT,
    BUNDLE_LIGHT, /* a smaller version of the one before */

    BUNDLE_DECLARES_UP, /* the file says which way is up, and has been turned to suit */
    BUNDLE_WARNING,     /* text */
    BUNDLE_SOURCE,      /* a file or folder that the result depends on: its digest, then its path */
    BUNDLE_ERROR,       /* text; nothing else then counts */
} bundle_tag_t;

typedef struct {
    uint32_t name;
    uint32_t parent; /* UINT32_MAX for the root */
    limb_t limb;
} outline_node_t;

typedef struct {
    uint32_t node, mesh;
    uint32_t deforms; /* by bones or morph targets */
    uint32_t first_bone, bone_count;
    float origin[3]; /* of the mesh's vertices, within the node */
    float color[4];  /* sRGB and opacity */
    material_t material;
} outline_part_t;

/* Text includes its NUL. */
typedef struct {
    bundle_tag_t tag;
    const char *bytes;
    size_t size;
} bundle_entry_t;

/* These read an outline, which is BUNDLE_OUTLINE_COUNT buffers. */
const char *outline_text(const buffer_t *outline, uint32_t offset);
const char *outline_clip_name(const buffer_t *outline, size_t clip);

/* The first clip of that name, or SIZE_MAX. */
size_t outline_find_clip(const buffer_t *outline, const char *name);

void bundle_add(buffer_t *bundle, bundle_tag_t tag, const void *bytes, size_t size);

/* Start the cursor at 0. Returns false after the last whole entry. */
bool bundle_next(const buffer_t *bundle, size_t *cursor, bundle_entry_t *entry);

#endif
