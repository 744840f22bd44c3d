/* Textures: decoded from what users have, and baked to WebP at two sizes. Baking drops their
 * metadata, such as where a photograph was taken. */
#ifndef SERVER_IMPORT_PICTURES_H
#define SERVER_IMPORT_PICTURES_H

#include "server/import/job.h"

/* sRGB and opacity, from the top left. */
typedef struct {
    uint8_t (*pixels)[4];
    int width, height;
    bool lossy; /* it came from a photograph's format, so nothing is gained by keeping it exact */
} picture_t;

/* PNG, JPEG, WebP, TGA, BMP or GIF. Large ones are scaled down to what any phone can draw. */
bool picture_decode(const buffer_t *file, picture_t *picture, failure_t *err);

/* Turns a photograph as its camera noted. */
void picture_turn_upright(picture_t *picture, const buffer_t *file);

bool picture_has_transparency(const picture_t *picture);
void picture_make_opaque(picture_t *picture);

/* Whether it is a map of normals, which is mostly (0.5, 0.5, 1), and not one of heights. */
bool picture_is_normal_map(const picture_t *picture);

typedef struct {
    buffer_t full, light; /* `light` is empty where `full` will do */
} baked_t;

/* Fills one result for each picture. The light versions together keep within the budget. Returns
 * their size. */
size_t pictures_bake(const picture_t *pictures, size_t count, size_t light_budget, baked_t *out);

void baked_add_to_bundle(const baked_t *baked, buffer_t *bundle);

#endif
