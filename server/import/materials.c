/* Materials and their textures. */
#include <assimp/material.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/srgb.h"
#include "common/host/file.h"
#include "server/import/formats/zip.h"
#include "server/import/model.h"
#include "server/import/pictures.h"

enum { FIRST_PICTURE_ASSET = 2, MAX_PICTURES = 1000 };

/* A picture is baked once for all the materials that use it in the same way. */
typedef struct {
    char *source;
    bool keeps_alpha;
    uint32_t asset; /* 0 if it could not be used */
} picture_key_t;

static const uv_use_t plain_uv = {0, {{1, 0, 0}, {0, 1, 0}}};

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        if (path[0] == '*' ? strtoul(path + 1, NULL, 10) == i
                           : strcmp(scene->mTextures[i]->mFilename.data, path) == 0)
            return scene->mTextures[i];
    }
    return NULL;
}

/* `image` is a glTF's, or -1 where `name` is a path. */
static bool load_picture(model_t *model, const char *name, int image, picture_t *picture,
                         failure_t *why)
{
    const struct aiTexture *embedded = image < 0 ? find_embedded(model->scene, name) : NULL;
    buffer_t file = {0};
    bool read = true;
    if (model->format == FORMAT_3MF)
        read = zip_read(&model->archive, name + strspn(name, "*/"), &file) ||
               fail(why, "\"%.200s\" is missing", name + strspn(name, "*/"));
    else if (embedded) /* These formats embed only whole files, whose size Assimp gives as a width.
                        */
        buffer_append(&file, embedded->pcData, embedded->mWidth);
    else
        read = image >= 0 ? gltf_read_image(model->gltf, image, &file, why)
                          : job_read_companion(model->job, name, &file, why);
    bool decoded = read && (picture_decode(&file, picture, why) ||
                            fail(why, "\"%.200s\" is left out: %s", name, why->message));
    buffer_free(&file);
    return decoded;
}

static picture_t *picture_of(const model_t *model, uint32_t asset)
{
    return &BUFFER_ITEMS(&model->pictures, picture_t)[asset - FIRST_PICTURE_ASSET];
}

/* Returns the asset's number, or 0 after a warning. */
static uint32_t use_picture(model_t *model, const char *name, int image, bool keeps_alpha)
{
    char *source = path_format("%d %s", image, name);
    const picture_key_t *keys = BUFFER_ITEMS(&model->picture_keys, picture_key_t);
    for (size_t i = 0; i < BUFFER_COUNT(&model->picture_keys, picture_key_t); i++) {
        if (keys[i].keeps_alpha == keeps_alpha && strcmp(keys[i].source, source) == 0) {
            free(source);
            return keys[i].asset;
        }
    }

    picture_key_t *key = BUFFER_PUSH(&model->picture_keys, picture_key_t);
    *key = (picture_key_t){source, keeps_alpha, 0};
    size_t count = BUFFER_COUNT(&model->pictures, picture_t);
    picture_t picture;
    failure_t why;
    if (count == MAX_PICTURES) {
        job_warn(model->job, "textures past the first %d are left out", MAX_PICTURES);
    } else if (!load_picture(model, name, image, &picture, &why)) {
        job_warn(model->job, "the texture %s", why.message);
    } else {
        if (!keeps_alpha)
            picture_make_opaque(&picture);
        buffer_append(&model->pictures, &picture, sizeof picture);
        key->asset = (uint32_t)count + FIRST_PICTURE_ASSET;
    }
    return key->asset;
}

static bool same_uv_use(const uv_use_t *a, const uv_use_t *b)
{
    bool same = a->set == b->set;
    for (int i = 0; i < 6; i++)
        same = same && a->matrix[i / 3][i % 3] == b->matrix[i / 3][i % 3];
    return same;
}

static void adopt_gltf(model_t *model, const gltf_material_t *source, surface_t *surface)
{
    static const char *const map_names[MAP_COUNT] = {"colour", "emission", "metal and roughness",
                                                     "normal", "occlusion"};
    surface->material = source->material;
    for (int i = 0; i < 4; i++)
        surface->color[i] = i < 3 ? linear_to_srgb(source->color[i]) : source->color[i];

    bool mapped = false;
    for (map_t map = 0; map < MAP_COUNT; map++) {
        if (source->images[map] < 0)
            continue;
        if (mapped && !same_uv_use(&surface->uv, &source->uvs[map])) {
            job_warn(model->job,
                     "the %s map of \"%s\" has texture coordinates of its own, and is left out",
                     map_names[map], source->name);
            continue;
        }
        mapped = true;
        surface->uv = source->uvs[map];
        surface->material.maps[map].asset = use_picture(
            model, gltf_image_name(model->gltf, source->images[map]), source->images[map],
            map == MAP_COLOR && source->material.alpha != ALPHA_OPAQUE);
    }
}

static float number_of(const struct aiMaterial *source, const char *key, unsigned type,
                       unsigned index, float usual)
{
    float value = usual;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return isfinite(value) ? value : usual;
}

static bool find_texture(const struct aiMaterial *source, enum aiTextureType type,
                         struct aiString *path)
{
    return aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), path) == aiReturn_SUCCESS &&
           path->length > 0;
}

static bool read_map(model_t *model, const struct aiMaterial *source, enum aiTextureType type,
                     map_t map, surface_t *surface)
{
    struct aiString path;
    map_use_t *use = &surface->material.maps[map];
    if (use->asset || !find_texture(source, type, &path))
        return false;
    for (unsigned axis = 0; axis < 2; axis++) {
        int mode = aiTextureMapMode_Wrap;
        aiGetMaterialIntegerArray(
            source, axis ? _AI_MATKEY_MAPPINGMODE_V_BASE : _AI_MATKEY_MAPPINGMODE_U_BASE, type, 0,
            &mode, NULL);
        use->wrap[axis] = mode == aiTextureMapMode_Clamp    ? WRAP_CLAMP
                          : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                            : WRAP_REPEAT;
    }
    use->asset = use_picture(model, path.data, -1, map == MAP_COLOR);
    return use->asset != 0;
}

/* Assimp's transform is for coordinates that count from the bottom. */
static void read_uv_transform(const struct aiMaterial *source, uv_use_t *uv)
{
    struct aiUVTransform given = {.mScaling = {1, 1}};
    aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0),
                            (float *)&given, &(unsigned){5});
    uv->matrix[0][0] = given.mScaling.x;
    uv->matrix[0][2] = given.mTranslation.x;
    uv->matrix[1][1] = given.mScaling.y;
    uv->matrix[1][2] = 1 - given.mScaling.y - given.mTranslation.y;
}

static void read_maps(model_t *model, const struct aiMaterial *source, surface_t *surface)
{
    static const struct {
        enum aiTextureType type;
        const char *name;
    } lacking[] = {{aiTextureType_SPECULAR, "specular"},
                   {aiTextureType_SHININESS, "gloss"},
                   {aiTextureType_OPACITY, "opacity"},
                   {aiTextureType_METALNESS, "metal"},
                   {aiTextureType_DIFFUSE_ROUGHNESS, "roughness"},
                   {aiTextureType_DISPLACEMENT, "displacement"}};
    material_t *material = &surface->material;
    read_uv_transform(source, &surface->uv);
    /* Exporters write any colour beside a texture, and mean the texture alone. */
    if (read_map(model, source, aiTextureType_DIFFUSE, MAP_COLOR, surface) ||
        read_map(model, source, aiTextureType_BASE_COLOR, MAP_COLOR, surface)) {
        surface->color[0] = surface->color[1] = surface->color[2] = 1;
        surface->plain = false;
        if (material->alpha == ALPHA_OPAQUE &&
            picture_has_transparency(picture_of(model, material->maps[MAP_COLOR].asset)))
            material->alpha = ALPHA_MASK;
    }
    if (read_map(model, source, aiTextureType_EMISSIVE, MAP_EMISSION, surface))
        material->emission[0] = material->emission[1] = material->emission[2] = 1;

    /* An OBJ's "bump" map is as often normals as heights. */
    struct aiString path;
    read_map(model, source, aiTextureType_NORMALS, MAP_NORMAL, surface);
    if (read_map(model, source, aiTextureType_HEIGHT, MAP_NORMAL, surface) &&
        !picture_is_normal_map(picture_of(model, material->maps[MAP_NORMAL].asset)) &&
        find_texture(source, aiTextureType_HEIGHT, &path)) {
        material->maps[MAP_NORMAL].asset = 0;
        job_warn(model->job, "the height map \"%.200s\" is left out", path.data);
    }

    struct aiString color_path = {0};
    find_texture(source, aiTextureType_DIFFUSE, &color_path);
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        if (find_texture(source, lacking[i].type, &path) && strcmp(path.data, color_path.data) != 0)
            job_warn(model->job, "the %s map \"%.200s\" is left out", lacking[i].name, path.data);
    }
}

/* Older formats give sRGB colours, and a shininess in place of a roughness. */
static void adopt_classic(model_t *model, const struct aiMaterial *source, const char *name,
                          surface_t *surface)
{
    material_t *material = &surface->material;
    struct aiColor4D color;
    bool invented = model->format == FORMAT_STL || model->format == FORMAT_PLY ||
                    strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
    if (!invented &&
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS) {
        memcpy(surface->color, &color, 3 * sizeof(float));
        surface->plain = false;
    }
    if (!invented &&
        aiGetMaterialColor(source, AI_MATKEY_COLOR_EMISSIVE, &color) == aiReturn_SUCCESS) {
        const float levels[3] = {color.r, color.g, color.b};
        for (int i = 0; i < 3; i++)
            material->emission[i] = srgb_to_linear(levels[i]);
    }
    /* Exporters disagree on which end means opaque, and nobody means wholly invisible. */
    float opacity = number_of(source, AI_MATKEY_OPACITY, 1);
    if (opacity > 0 && opacity < 1) {
        surface->color[3] = opacity;
        material->alpha = ALPHA_BLEND;
    }
    float shininess = number_of(source, AI_MATKEY_SHININESS, 0);
    float roughness = number_of(source, AI_MATKEY_ROUGHNESS_FACTOR, 0);
    if (roughness > 0 && roughness < 1)
        material->roughness = roughness;
    else if (shininess > 1 && !invented)
        material->roughness = fmaxf(powf(2 / (shininess + 2), 0.25F), 0.35F);
    material->metal = number_of(source, AI_MATKEY_METALLIC_FACTOR, 0);
    read_maps(model, source, surface);
}

const surface_t *read_surface(model_t *model, unsigned material)
{
    surface_t *surface = &model->surfaces[material];
    if (surface->read)
        return surface;
    /* Only glTF says which side is the outside, and scans and prints often have it wrong. */
    *surface = (surface_t){
        .read = true,
        .plain = true,
        .color = {0.8F, 0.79F, 0.76F, 1},
        .material = {.roughness = 0.55F, .normal_scale = 1, .cutoff = 0.5F, .double_sided = true},
        .uv = plain_uv,
    };
    const struct aiMaterial *source = model->scene->mMaterials[material];
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);

    gltf_material_t stated;
    if (!model->gltf) {
        adopt_classic(model, source, name.data, surface);
    } else if (gltf_material(model->gltf, name.data, &stated)) {
        surface->plain = false;
        adopt_gltf(model, &stated, surface);
    }
    return surface;
}
