/* How a surface takes the light: glTF's metal and roughness model. */
#ifndef COMMON_MODEL_MATERIAL_H
#define COMMON_MODEL_MATERIAL_H

#include <stdint.h>

typedef enum { MAP_COLOR, MAP_EMISSION, MAP_METAL, MAP_NORMAL, MAP_OCCLUSION, MAP_COUNT } map_t;

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND, ALPHA_COUNT } alpha_t;

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_COUNT } wrap_t;

typedef struct {
    uint32_t asset; /* its number among the scene's assets; 0 for none */
    uint8_t wrap[2];
    uint8_t blocky; /* magnified without blending */
    uint8_t unused;
} map_use_t;

typedef struct {
    map_use_t maps[MAP_COUNT];
    float metal, roughness;
    float emission[3]; /* linear */
    float normal_scale;
    float cutoff; /* of ALPHA_MASK */
    uint8_t alpha;
    uint8_t double_sided, unlit;
    uint8_t unused;
} material_t;

#endif
