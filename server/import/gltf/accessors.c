#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/import/gltf/document.h"

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125 };
enum { MAX_COUNT = 100000000 };

static const char *const types[] = {
    [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};

/* A run of elements in the binary data. */
typedef struct {
    const char *bytes; /* NULL where they are all zero */
    size_t stride, component, component_size;
} run_t;

static size_t width_of(const cJSON *accessor)
{
    const char *type = cJSON_GetStringValue(member(accessor, "type"));
    for (size_t width = 1; type && width < COUNT_OF(types); width++) {
        if (types[width] && strcmp(types[width], type) == 0)
            return width;
    }
    return 0;
}

static bool locate(const gltf_t *gltf, const cJSON *place, size_t component, size_t count,
                   size_t width, run_t *run)
{
    *run = (run_t){.component = component,
                   .component_size = component < SHORT          ? 1
                                     : component < UNSIGNED_INT ? 2
                                                                : 4};
    if (component < BYTE || component > COMPONENT_FLOAT || width == 0 || count == 0 ||
        count > MAX_COUNT)
        return fail(gltf->job->err,
                    "the file is damaged: an accessor has an impossible type or count");
    if (!member(place, "bufferView"))
        return true;

    const cJSON *view = referred(gltf, LIST_VIEWS, place, "bufferView");
    size_t size;
    size_t element = width * run->component_size;
    size_t offset = size_of(place, "byteOffset");
    const char *bytes = view_bytes(gltf, view, &size);
    run->stride = size_of(view, "byteStride") ? size_of(view, "byteStride") : element;
    if (offset + (count - 1) * run->stride + element > size)
        return fail(gltf->job->err,
                    "the file is damaged: an accessor reaches past the end of its data");
    run->bytes = bytes + offset;
    return true;
}

static double value_at(const run_t *run, size_t element, size_t component, bool normalised)
{
    union {
        int8_t byte;
        int16_t half;
        uint32_t word;
        float real;
    } value = {.word = 0};
    if (run->bytes)
        memcpy(&value, run->bytes + element * run->stride + component * run->component_size,
               run->component_size);
    switch (run->component) {
    case BYTE:
        return normalised ? fmax(value.byte / 127.0, -1) : value.byte;
    case SHORT:
        return normalised ? fmax(value.half / 32767.0, -1) : value.half;
    case COMPONENT_FLOAT:
        return value.real;
    default:
        return value.word / (!normalised ? 1 : run->component == UNSIGNED_BYTE ? 255.0 : 65535.0);
    }
}

static bool locate_accessor(const gltf_t *gltf, const cJSON *accessor, run_t *run)
{
    return locate(gltf, accessor, size_of(accessor, "componentType"), size_of(accessor, "count"),
                  width_of(accessor), run);
}

bool accessor_check(const gltf_t *gltf, const cJSON *accessor)
{
    run_t run;
    return locate_accessor(gltf, accessor, &run);
}

static bool apply_sparse(const gltf_t *gltf, const cJSON *accessor, floats_t *floats)
{
    const cJSON *sparse = member(accessor, "sparse");
    const cJSON *places = member(sparse, "indices");
    size_t count = size_of(sparse, "count");
    bool normalised = cJSON_IsTrue(member(accessor, "normalized"));
    run_t indices;
    run_t values;
    if (!locate(gltf, places, size_of(places, "componentType"), count, 1, &indices) ||
        !locate(gltf, member(sparse, "values"), size_of(accessor, "componentType"), count,
                floats->width, &values))
        return false;
    for (size_t i = 0; i < count; i++) {
        double index = value_at(&indices, i, 0, false);
        if (!(index >= 0 && index < (double)floats->count))
            return fail(gltf->job->err,
                        "the file is damaged: a sparse accessor has an index out of range");
        for (size_t part = 0; part < floats->width; part++)
            floats->values[(size_t)index * floats->width + part] =
                (float)value_at(&values, i, part, normalised);
    }
    return true;
}

bool accessor_read(const gltf_t *gltf, const cJSON *accessor, floats_t *out)
{
    run_t run;
    *out = (floats_t){NULL, size_of(accessor, "count"), width_of(accessor)};
    if (!locate_accessor(gltf, accessor, &run))
        return false;
    bool normalised = cJSON_IsTrue(member(accessor, "normalized"));
    out->values = memory_alloc(out->count * out->width, sizeof(float));
    for (size_t i = 0; i < out->count; i++) {
        for (size_t part = 0; part < out->width; part++)
            out->values[i * out->width + part] = (float)value_at(&run, i, part, normalised);
    }
    return !member(accessor, "sparse") || apply_sparse(gltf, accessor, out);
}

size_t accessor_add(gltf_t *gltf, floats_t floats)
{
    size_t size = floats.count * floats.width * sizeof(float);
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)gltf->binary.size);
    cJSON_AddNumberToObject(view, "byteLength", (double)size);
    buffer_append(&gltf->binary, floats.values, size);

    cJSON *accessor = cJSON_CreateObject();
    cJSON_AddNumberToObject(accessor, "bufferView", (double)add_item(gltf, LIST_VIEWS, view));
    cJSON_AddNumberToObject(accessor, "componentType", COMPONENT_FLOAT);
    cJSON_AddNumberToObject(accessor, "count", (double)floats.count);
    cJSON_AddStringToObject(accessor, "type", types[floats.width]);
    return add_item(gltf, LIST_ACCESSORS, accessor);
}

static void add_opacity(floats_t *colors)
{
    float *values = memory_alloc(colors->count, 4 * sizeof(float));
    for (size_t i = 0; i < colors->count; i++) {
        memcpy(&values[4 * i], &colors->values[3 * i], 3 * sizeof(float));
        values[4 * i + 3] = 1;
    }
    free(colors->values);
    *colors = (floats_t){values, colors->count, 4};
}

bool accessor_make_plain(gltf_t *gltf, cJSON *index, bool color)
{
    cJSON *accessor = item_at(gltf, LIST_ACCESSORS, cJSON_GetNumberValue(index));
    bool lacks_opacity = color && width_of(accessor) == 3;
    if (!accessor_check(gltf, accessor))
        return false;
    if (size_of(accessor, "componentType") == COMPONENT_FLOAT && member(accessor, "bufferView") &&
        !member(accessor, "sparse") && !lacks_opacity)
        return true;

    /* Primitives often share an accessor, which is rewritten only once. */
    if (!member(accessor, "scenecast_plain")) {
        floats_t floats;
        bool read = accessor_read(gltf, accessor, &floats);
        if (read && lacks_opacity)
            add_opacity(&floats);
        if (read)
            cJSON_AddNumberToObject(accessor, "scenecast_plain",
                                    (double)accessor_add(gltf, floats));
        free(floats.values);
        if (!read)
            return false;
    }
    cJSON_SetNumberValue(index, number_or(accessor, "scenecast_plain", 0));
    return true;
}
