#include <meshoptimizer.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/import/gltf/document.h"

#define MESHOPT "EXT_meshopt_compression"

enum { MAX_BINARY_BYTES = 2000 << 20 };

bool read_uri(job_t *job, const char *uri, buffer_t *out, failure_t *err)
{
    if (!starts_with(uri, "data:")) {
        char *path = memory_copy(uri, strlen(uri));
        percent_decode(path);
        bool read = job_read_companion(job, path, out, err);
        free(path);
        return read;
    }
    const char *text = strchr(uri, ',');
    size_t length = text ? strlen(++text) : 0;
    int size =
        text ? EVP_DecodeBlock(buffer_extend(out, length), (const unsigned char *)text, (int)length)
             : -1;
    buffer_truncate(out, size < 0 ? 0 : (size_t)size);
    return size >= 0 || fail(err, "embedded data is not valid base64");
}

static bool is_text(const cJSON *owner, const char *key, const char *text)
{
    const char *value = cJSON_GetStringValue(member(owner, key));
    return value && strcmp(value, text) == 0;
}

/* meshoptimizer asserts what is checked here. */
static bool expand(const cJSON *packing, const unsigned char *packed, size_t size, void *out)
{
    size_t count = size_of(packing, "count");
    size_t stride = size_of(packing, "byteStride");
    if (!is_text(packing, "mode", "ATTRIBUTES")) {
        if (stride != 2 && stride != 4)
            return false;
        return is_text(packing, "mode", "TRIANGLES")
                   ? count % 3 == 0 &&
                         meshopt_decodeIndexBuffer(out, count, stride, packed, size) == 0
                   : meshopt_decodeIndexSequence(out, count, stride, packed, size) == 0;
    }
    if (stride == 0 || stride > 256 || stride % 4 ||
        meshopt_decodeVertexBuffer(out, count, stride, packed, size) != 0)
        return false;
    if (is_text(packing, "filter", "OCTAHEDRAL") && stride <= 8)
        meshopt_decodeFilterOct(out, count, stride);
    else if (is_text(packing, "filter", "QUATERNION") && stride == 8)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (is_text(packing, "filter", "EXPONENTIAL"))
        meshopt_decodeFilterExp(out, count, stride);
    else
        return !member(packing, "filter") || is_text(packing, "filter", "NONE");
    return true;
}

static bool gather_view(gltf_t *gltf, cJSON *view, const buffer_t *buffers, size_t buffer_count)
{
    failure_t *err = gltf->job->err;
    const cJSON *packing = extension(view, MESHOPT);
    const cJSON *place = packing ? packing : view;
    size_t index = size_of(place, "buffer");
    size_t offset = size_of(place, "byteOffset");
    size_t size = size_of(place, "byteLength");
    if (index >= buffer_count || offset + size > buffers[index].size)
        return fail(err, "its binary data is cut short: buffer %zu needs %zu bytes", index,
                    offset + size);
    size_t expanded = packing ? size_of(packing, "count") * size_of(packing, "byteStride") : size;
    if (expanded > MAX_BINARY_BYTES - gltf->binary.size)
        return fail(err, "its data passes the limit of %d MB once expanded",
                    MAX_BINARY_BYTES >> 20);

    const char *bytes = buffer_text(&buffers[index]) + offset;
    put(view, "buffer", cJSON_CreateNumber(0));
    put(view, "byteOffset", cJSON_CreateNumber((double)gltf->binary.size));
    put(view, "byteLength", cJSON_CreateNumber((double)expanded));
    if (!packing)
        buffer_append(&gltf->binary, bytes, size);
    else if (!expand(packing, (const unsigned char *)bytes, size,
                     buffer_extend(&gltf->binary, expanded)))
        return fail(err, "its " MESHOPT " data is damaged");
    buffer_extend(&gltf->binary, -expanded % 4);
    cJSON_DeleteItemFromObjectCaseSensitive(view, "extensions");
    return true;
}

bool gather_buffers(gltf_t *gltf, const buffer_t *glb_chunk)
{
    const cJSON *list = member(gltf->root, "buffers");
    buffer_t *buffers = memory_alloc((size_t)cJSON_GetArraySize(list), sizeof *buffers);
    size_t count = 0;
    bool sound = true;
    const cJSON *buffer;
    cJSON_ArrayForEach (buffer, list) {
        const char *uri = cJSON_GetStringValue(member(buffer, "uri"));
        bool external = uri && !cJSON_IsTrue(member(extension(buffer, MESHOPT), "fallback"));
        if (external)
            sound = sound && read_uri(gltf->job, uri, &buffers[count], gltf->job->err);
        else if (count == 0)
            buffers[count] = *glb_chunk;
        if (sound && external && buffers[count].size < size_of(buffer, "byteLength"))
            sound = fail(gltf->job->err, "\"%.100s\" is cut short: it has %zu bytes of %zu", uri,
                         buffers[count].size, size_of(buffer, "byteLength"));
        count++;
    }
    cJSON *view;
    cJSON_ArrayForEach (view, member(gltf->root, "bufferViews"))
        sound = sound && gather_view(gltf, view, buffers, count);

    for (size_t i = 0; i < count; i++) {
        if (buffers[i].data != glb_chunk->data)
            buffer_free(&buffers[i]);
    }
    free(buffers);
    return sound;
}

const char *view_bytes(const gltf_t *gltf, const cJSON *view, size_t *size)
{
    *size = size_of(view, "byteLength");
    return buffer_text(&gltf->binary) + size_of(view, "byteOffset");
}
