/* A glTF being rewritten: what the files of this folder share. */
#ifndef SERVER_IMPORT_GLTF_DOCUMENT_H
#define SERVER_IMPORT_GLTF_DOCUMENT_H

#include <cjson/cJSON.h>

#include "server/import/gltf/gltf.h"

typedef enum {
    LIST_ACCESSORS,
    LIST_VIEWS,
    LIST_NODES,
    LIST_MESHES,
    LIST_MATERIALS,
    LIST_TEXTURES,
    LIST_IMAGES,
    LIST_SAMPLERS,
    LIST_COUNT,
} list_t;

enum { COMPONENT_FLOAT = 5126 };

struct gltf {
    job_t *job;
    cJSON *root;
    buffer_t lists[LIST_COUNT]; /* cJSON pointers, since cJSON finds an item by walking */
    buffer_t binary;            /* every view's bytes, expanded */
    buffer_t node_names;        /* char pointers */
};

#define member cJSON_GetObjectItemCaseSensitive

static inline cJSON *extension(const cJSON *owner, const char *name)
{
    return member(member(owner, "extensions"), name);
}

static inline double number_or(const cJSON *owner, const char *key, double usual)
{
    const cJSON *value = member(owner, key);
    return cJSON_IsNumber(value) ? value->valuedouble : usual;
}

/* A count or offset. One that is absent is 0; one that makes no sense is too large to fit. */
static inline size_t size_of(const cJSON *owner, const char *key)
{
    double number = number_or(owner, key, 0);
    return number >= 0 && number < UINT32_MAX ? (size_t)number : UINT32_MAX;
}

/* Sets a member, and takes over the value. */
void put(cJSON *owner, const char *key, cJSON *value);

void index_lists(gltf_t *gltf);

/* The item that an index names, or NULL. */
cJSON *item_at(const gltf_t *gltf, list_t list, double index);
#define referred(gltf, list, owner, key) item_at(gltf, list, number_or(owner, key, -1))

/* Takes over the item, and returns its index. */
size_t add_item(gltf_t *gltf, list_t list, cJSON *item);

/* Reads a file or a data: URI. */
bool read_uri(job_t *job, const char *uri, buffer_t *out, failure_t *err);

/* Moves every view into `binary`, expanding those that meshopt compressed (buffers.c). */
bool gather_buffers(gltf_t *gltf, const buffer_t *glb_chunk);
const char *view_bytes(const gltf_t *gltf, const cJSON *view, size_t *size);

/* An accessor's numbers (accessors.c). */
typedef struct {
    float *values; /* the caller's to free */
    size_t count, width;
} floats_t;

bool accessor_check(const gltf_t *gltf, const cJSON *accessor);
bool accessor_read(const gltf_t *gltf, const cJSON *accessor, floats_t *out);

/* Returns the new accessor's index. */
size_t accessor_add(gltf_t *gltf, floats_t floats);

/* Points a member at an accessor of plain floats, unless it does already. Colours gain an opacity.
 */
bool accessor_make_plain(gltf_t *gltf, cJSON *index, bool color);

bool make_animations_linear(gltf_t *gltf);

#endif
