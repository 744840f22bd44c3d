/* A compiled scene, as the server publishes it: a header, then one array of records for each
 * section, each padded to 8 bytes. Records are little-endian and are used in place.
 *
 * A `ref` is a register of a program. Text is an offset into the strings section, where 0 is "". */
#ifndef COMMON_SCENE_SCENE_H
#define COMMON_SCENE_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/model/material.h"
#include "common/model/rig.h"
#include "common/scene/program.h"

#define SCENE_MAGIC 0x314e4353U /* "SCN1" */
#define SCENE_NONE UINT32_MAX

enum {
    SCENE_MAX_NODES = 200000, /* counting every copy of a repeat */
    SCENE_MAX_PARAMS = 128,
    SCENE_MAX_BINDINGS = 256,
    SCENE_MAX_NAME = 128,                  /* bytes, with the NUL */
    SCENE_MAX_COPY_NAME = 192,             /* a name with its indices */
    SCENE_MAX_SWEEP_CODE = 16384,          /* instructions for one repeated node or one plot */
    SCENE_MAX_CONTROL_CODE = 4096,         /* instructions for all rates and bindings */
    SCENE_MAX_PLOT_POINTS = 2000000,       /* over all curves and surfaces */
    SCENE_MAX_PARTS = 2 * SCENE_MAX_NODES, /* counting copies too */
    SCENE_MAX_LABELS = 100,
    SCENE_MAX_DETAIL = 64,
};

/* A channel is one number of the shared state. Parameters follow the fixed ones. */
enum {
    CHANNEL_TIME,
    CHANNEL_SPEED,
    CHANNEL_PAUSED,
    CHANNEL_THETA,
    CHANNEL_PHI,
    CHANNEL_DISTANCE,
    CHANNEL_TARGET_X,
    CHANNEL_TARGET_Y,
    CHANNEL_TARGET_Z,
    CHANNEL_FOV,
    CHANNEL_ORTHOGRAPHIC,
    CHANNEL_SIZE, /* of the orthographic view; 0 matches the perspective one at the target */
    CHANNEL_FIRST_PARAM,
    CHANNEL_MAX = CHANNEL_FIRST_PARAM + SCENE_MAX_PARAMS,
};

/* The range of a channel that has none of its own. */
#define CHANNEL_UNBOUNDED 1e12

typedef struct {
    double initial, min, max;
    uint32_t name, label;
    uint32_t wraps; /* round [min, max), where others clamp */
    uint32_t rate;  /* control ref of the resting rate, or SCENE_NONE */
} channel_t;

/* One entry of the scene file. Under `repeat` it stands for several copies. Copies have
 * consecutive ids, in the order of their indices; parents come before their children. */
typedef struct {
    uint32_t name, label;
    uint32_t parent; /* a node, or SCENE_NONE */
    uint32_t first_id, copies;
    uint32_t repeats[PROGRAM_REPEAT_AXES]; /* counts, outermost first; 0 where unused */
    program_t program;                     /* if empty, the refs are the shared program's */
    uint32_t position[3], rotation[3], scale[3], visible;
    uint32_t limb; /* if not 0, it is a model's, and limbs[limb - 1] gives its transform */
    uint32_t
        transcript; /* text: its formulas as they were written; see server/compile/transcript.h */
} node_t;

/* Something drawn at every copy of a node. Its size and ends are not inherited by children.
 * Parts are sorted by look. */
typedef struct {
    uint32_t node, look;
    uint32_t spans;    /* the shape's y axis is stretched between `from` and `to` */
    program_t program; /* as a node's */
    uint32_t from[3], to[3], size[3];
    uint32_t color[4]; /* sRGB and opacity */
} part_t;

typedef enum {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CONE,
    SHAPE_CYLINDER,
    SHAPE_TORUS,
    SHAPE_PLANE,
    SHAPE_GRID,
    SHAPE_CURVE,
    SHAPE_SURFACE,
    SHAPE_MODEL,
    SHAPE_COUNT,
} shape_t;

typedef enum { PAINT_PLAIN, PAINT_FACES, PAINT_RANDOM, PAINT_COUNT } paint_t;

typedef enum {
    PATTERN_NONE,
    PATTERN_CHECKER,
    PATTERN_STRIPES,
    PATTERN_TILES,
    PATTERN_WOOD,
    PATTERN_CRATE,
    PATTERN_COUNT,
} pattern_t;

/* The formulas of a curve or surface. */
typedef struct {
    uint32_t node;     /* whose repeats the formulas may use */
    uint32_t per_copy; /* they do, so each copy has a mesh of its own */
    program_t program;
    uint32_t point[3], color[3];
} plot_t;

/* One mesh of an imported model. */
typedef struct {
    uint32_t asset, mesh;
    float origin[3];  /* of its vertices, within the node */
    uint32_t deforms; /* by the bones below, or by its node's morph weights */
    uint32_t node, first_bone, bone_count;
} piece_t;

typedef enum { DETAIL_LIGHT, DETAIL_FULL, DETAIL_COUNT } detail_t;

#define SCENE_EXTENSION "scene"
#define GEOMETRY_EXTENSION "geometry"
#define PICTURE_EXTENSION "webp"

/* A model's geometry or a picture, which is fetched apart. Assets are numbered from 1. Where one
 * is small, both versions are the same. */
typedef struct {
    struct {
        uint32_t name;
        uint32_t size, sent_size;
    } versions[DETAIL_COUNT];
} scene_asset_t;

/* A mesh and its material. Parts with the same look are drawn in one call. */
typedef struct {
    uint32_t shape;
    uint32_t steps[2]; /* segments along u and v */
    float thickness;   /* of a torus's tube */
    uint32_t paint, seed;
    uint8_t faces[6][4];
    uint32_t pattern;
    float tiling[2];
    uint32_t wireframe;
    plot_t plot;
    piece_t piece;
    material_t material; /* of a shape, only the colour map counts */
} look_t;

static inline bool look_is_plot(const look_t *look)
{
    return look->shape == SHAPE_CURVE || look->shape == SHAPE_SURFACE;
}

typedef enum { TRIGGER_KEY, TRIGGER_BUTTON, TRIGGER_DRAG, TRIGGER_WHEEL, TRIGGER_COUNT } trigger_t;

/* What is pressed during a drag or a turn of the wheel: a mouse button, plus modifiers. */
enum { CHORD_LEFT, CHORD_MIDDLE, CHORD_RIGHT, CHORD_BUTTON = 3, CHORD_SHIFT = 4, CHORD_ALT = 8 };

typedef struct {
    uint32_t trigger;
    uint32_t name; /* a key's code, or a button's text */
    uint32_t chord;
    uint32_t label;
    uint32_t first_action, action_count;
} binding_t;

typedef enum { VERB_HOLD, VERB_STEP, VERB_SET, VERB_DRAG_X, VERB_DRAG_Y, VERB_COUNT } verb_t;

typedef struct {
    uint32_t verb, channel;
    uint32_t amount; /* control ref; constant for VERB_HOLD */
} action_t;

typedef enum {
    SECTION_CHANNELS,
    SECTION_CODE,
    SECTION_NODES,
    SECTION_PARTS,
    SECTION_LOOKS,
    SECTION_BINDINGS,
    SECTION_ACTIONS,
    SECTION_STRINGS,
    SECTION_ASSETS,
    SECTION_RIGS,
    SECTION_LIMBS,
    SECTION_TRACKS,
    SECTION_BONES,
    SECTION_NUMBERS,
    SECTION_COUNT,
} section_t;

typedef struct {
    uint32_t magic;
    uint32_t sizes[SECTION_COUNT]; /* bytes, before padding */
    uint32_t title;
    program_t shared;   /* inputs: the channels. Its registers are every sweep's inputs */
    program_t controls; /* inputs: the channels */
    uint32_t eye_by_formula;
    uint32_t eye[3], target[3]; /* shared refs, if so */
    float near, far;            /* 0 for automatic */
    float radius;               /* roughly how far the scene reaches from the camera's target */
    float background[3];        /* sRGB */
    float light_direction[3];   /* toward the light */
    float light_color[3];       /* linear, times its intensity */
    float ambient;
    uint32_t shadows;
    uint32_t reserved;
} scene_header_t;

/* Immutable once loaded. */
typedef struct {
    const scene_header_t *header;
    const channel_t *channels;
    const instruction_t *code;
    const node_t *nodes;
    const part_t *parts;
    const look_t *looks;
    const binding_t *bindings;
    const action_t *actions;
    const char *strings;
    const scene_asset_t *assets;
    const rig_t *rigs;
    const limb_t *limbs;
    const track_t *tracks;
    const bone_t *bones;
    const float *numbers;
    uint32_t channel_count, code_count, node_count, part_count, look_count;
    uint32_t binding_count, action_count, strings_size;
    uint32_t asset_count, rig_count, limb_count, track_count, bone_count, number_count;
    uint32_t id_count;    /* nodes, counting every copy */
    uint32_t sweep_width; /* the most registers that any sweep needs */
    void *bytes;
    size_t size;
} scene_t;

/* Copies and checks a published scene. Returns NULL unless every index in it is sound. */
scene_t *scene_load(const void *bytes, size_t size);
void scene_destroy(scene_t *scene);

static inline const char *scene_text(const scene_t *scene, uint32_t offset)
{
    return scene->strings + offset;
}

/* Every version of every asset, by name. One that is both light and full comes twice. */
static inline uint32_t scene_file_count(const scene_t *scene)
{
    return DETAIL_COUNT * scene->asset_count;
}

static inline const char *scene_file_name(const scene_t *scene, uint32_t index)
{
    return scene_text(scene,
                      scene->assets[index / DETAIL_COUNT].versions[index % DETAIL_COUNT].name);
}

/* Whether an asset's name has this extension. */
bool asset_is(const char *name, const char *extension);

/* Returns SCENE_NONE if there is none of that name. */
uint32_t scene_find_channel(const scene_t *scene, const char *name);

/* The id of a copy of a node, named as "arm" or "bead[3][0]", or SCENE_NONE. */
uint32_t scene_find_id(const scene_t *scene, const char *name);

/* The entry of which an id is a copy. */
const node_t *scene_node_of(const scene_t *scene, uint32_t id);

/* The name that scene_find_id() reads. */
void scene_name_copy(const scene_t *scene, const node_t *node, uint32_t copy,
                     char name[SCENE_MAX_COPY_NAME]);

/* The id of a copy's parent as the file has it, or SCENE_NONE. */
uint32_t scene_parent_id(const scene_t *scene, const node_t *node, uint32_t copy);

/* Brings any value, even a NaN, into a channel's range. */
double channel_limit(const channel_t *channel, double value);

/* to - from, the short way round where the channel wraps. */
double channel_difference(const channel_t *channel, double from, double to);

#endif
