/* Materials are read from the document itself: Assimp drops WebP textures, and restates texture
 * transforms for its own conventions. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/host/file.h"
#include "server/import/gltf/document.h"

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

static void read_numbers(const cJSON *owner, const char *key, float *out, int count)
{
    for (int i = 0; i < count; i++) {
        const cJSON *item = cJSON_GetArrayItem(member(owner, key), i);
        out[i] = cJSON_IsNumber(item) ? (float)item->valuedouble : out[i];
    }
}

static uv_use_t read_uv_use(const cJSON *info)
{
    const cJSON *transform = extension(info, "KHR_texture_transform");
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    read_numbers(transform, "offset", offset, 2);
    read_numbers(transform, "scale", scale, 2);
    float sine = sinf((float)number_or(transform, "rotation", 0));
    float cosine = cosf((float)number_or(transform, "rotation", 0));
    return (uv_use_t){
        (int)(size_of(member(transform, "texCoord") ? transform : info, "texCoord") & 0xff),
        {{cosine * scale[0], sine * scale[1], offset[0]},
         {-sine * scale[0], cosine * scale[1], offset[1]}},
    };
}

static uint8_t read_wrap(const cJSON *sampler, const char *key)
{
    size_t mode = size_of(sampler, key);
    return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static void read_map(const gltf_t *gltf, const cJSON *info, map_t map, gltf_material_t *out)
{
    const cJSON *texture = referred(gltf, LIST_TEXTURES, info, "index");
    const cJSON *webp = extension(texture, "EXT_texture_webp");
    const cJSON *source = webp ? webp : texture;
    const cJSON *sampler = referred(gltf, LIST_SAMPLERS, texture, "sampler");
    out->images[map] =
        referred(gltf, LIST_IMAGES, source, "source") ? (int)size_of(source, "source") : -1;
    if (info && out->images[map] < 0)
        job_warn(gltf->job, "a texture of the material \"%s\" has no image that can be read",
                 out->name);
    out->uvs[map] = read_uv_use(info);
    out->material.maps[map] = (map_use_t){
        .wrap = {read_wrap(sampler, "wrapS"), read_wrap(sampler, "wrapT")},
        .blocky = size_of(sampler, "magFilter") == NEAREST,
    };
}

static void read_base(const gltf_t *gltf, const cJSON *source, gltf_material_t *out)
{
    const cJSON *metal = member(source, "pbrMetallicRoughness");
    const cJSON *glossy = extension(source, "KHR_materials_pbrSpecularGlossiness");
    if (glossy) {
        job_warn(gltf->job,
                 "KHR_materials_pbrSpecularGlossiness is shown without its specular colour");
        read_numbers(glossy, "diffuseFactor", out->color, 4);
        out->material.roughness = (float)fmax(1 - number_or(glossy, "glossinessFactor", 1), 0.4);
    } else {
        read_numbers(metal, "baseColorFactor", out->color, 4);
        out->material.metal = (float)number_or(metal, "metallicFactor", 1);
        out->material.roughness = (float)number_or(metal, "roughnessFactor", 1);
    }
    read_map(gltf, glossy ? member(glossy, "diffuseTexture") : member(metal, "baseColorTexture"),
             MAP_COLOR, out);
    read_map(gltf, glossy ? NULL : member(metal, "metallicRoughnessTexture"), MAP_METAL, out);
}

bool gltf_material(const gltf_t *gltf, const char *renamed, gltf_material_t *out)
{
    const cJSON *source =
        renamed[0] == '#' ? item_at(gltf, LIST_MATERIALS, strtod(renamed + 1, NULL)) : NULL;
    if (!source)
        return false;
    const char *name = cJSON_GetStringValue(member(source, "name"));
    *out = (gltf_material_t){.name = name ? name : renamed, .color = {1, 1, 1, 1}};
    material_t *material = &out->material;
    read_base(gltf, source, out);
    read_map(gltf, member(source, "normalTexture"), MAP_NORMAL, out);
    read_map(gltf, member(source, "occlusionTexture"), MAP_OCCLUSION, out);
    read_map(gltf, member(source, "emissiveTexture"), MAP_EMISSION, out);

    if (number_or(member(source, "occlusionTexture"), "strength", 1) < 1)
        job_warn(gltf->job, "the occlusion map of \"%s\" is shown at full strength", out->name);
    read_numbers(source, "emissiveFactor", material->emission, 3);
    for (int i = 0; i < 3; i++)
        material->emission[i] *= (float)number_or(
            extension(source, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    const char *mode = cJSON_GetStringValue(member(source, "alphaMode"));
    if (mode && strcmp(mode, "OPAQUE") != 0)
        material->alpha = strcmp(mode, "MASK") == 0 ? ALPHA_MASK : ALPHA_BLEND;
    material->cutoff = (float)number_or(source, "alphaCutoff", 0.5);
    material->normal_scale = (float)number_or(member(source, "normalTexture"), "scale", 1);
    material->double_sided = cJSON_IsTrue(member(source, "doubleSided")) != 0;
    material->unlit = extension(source, "KHR_materials_unlit") != NULL;
    return true;
}

const char *gltf_image_name(const gltf_t *gltf, int image)
{
    const cJSON *source = item_at(gltf, LIST_IMAGES, image);
    const char *uri = cJSON_GetStringValue(member(source, "uri"));
    const char *name = cJSON_GetStringValue(member(source, "name"));
    if (uri && !starts_with(uri, "data:"))
        return uri;
    return name && *name ? name : path_format("image %d", image);
}

bool gltf_read_image(const gltf_t *gltf, int image, buffer_t *out, failure_t *err)
{
    const cJSON *source = item_at(gltf, LIST_IMAGES, image);
    const char *uri = cJSON_GetStringValue(member(source, "uri"));
    if (uri)
        return read_uri(gltf->job, uri, out, err);
    size_t size;
    const char *bytes = view_bytes(gltf, referred(gltf, LIST_VIEWS, source, "bufferView"), &size);
    buffer_append(out, bytes, size);
    return true;
}
