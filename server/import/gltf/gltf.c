#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/scene/scene.h"
#include "server/import/gltf/document.h"

#define DRACO "KHR_draco_mesh_compression"
#define INSTANCING "EXT_mesh_gpu_instancing"

enum {
    GLB_MAGIC = 0x46546c67,
    CHUNK_JSON = 0x4e4f534a,
    CHUNK_BINARY = 0x004e4942,
    GLB_HEADER = 12
};

static const char *const supported[] = {
    DRACO,
    INSTANCING,
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

/* The chunks point into the file. */
static bool split_glb(const buffer_t *file, buffer_t *json, buffer_t *binary, failure_t *err)
{
    uint32_t head[3];
    memcpy(head, file->data, sizeof head);
    if (head[1] != 2)
        return fail(err, "it is glTF %u; export it as glTF 2.0", head[1]);
    for (size_t at = GLB_HEADER; at + 8 <= file->size; at += 8 + (size_t)head[0]) {
        memcpy(head, file->data + at, 8);
        buffer_t *chunk = head[1] == CHUNK_JSON ? json : head[1] == CHUNK_BINARY ? binary : NULL;
        if (chunk && at + 8 + head[0] > file->size)
            return fail(err, CUT_SHORT);
        if (chunk)
            *chunk = (buffer_t){file->data + at + 8, head[0], 0};
    }
    return true;
}

static bool parse(gltf_t *gltf, const buffer_t *json)
{
    const char *end = json->data;
    gltf->root = cJSON_ParseWithLengthOpts(json->data, json->size, &end, false);
    if (!gltf->root)
        return fail(gltf->job->err, "its JSON is damaged or cut short, at byte %td of %zu",
                    end - json->data, json->size);
    const char *version = cJSON_GetStringValue(member(member(gltf->root, "asset"), "version"));
    if (!version)
        return fail(gltf->job->err, "it is JSON, but not glTF; a scene file's name ends in .json");
    if (version[0] != '2')
        return fail(gltf->job->err, "it is glTF %.10s; export it as glTF 2.0", version);
    index_lists(gltf);
    return true;
}

static bool check_extensions(gltf_t *gltf, const char *list, bool required)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, member(gltf->root, list)) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        size_t i = 0;
        while (i < COUNT_OF(supported) && strcmp(supported[i], name) != 0)
            i++;
        if (i < COUNT_OF(supported))
            continue;
        if (required)
            return fail(
                gltf->job->err,
                "it requires the glTF extension %.100s, which Scenecast lacks; export it without",
                name);
        job_warn(gltf->job, "the glTF extension %.100s is not supported, and is left out", name);
    }
    return true;
}

/* Draco's accessors have no data until Assimp has decoded them, so they must be usable as they are.
 */
static bool check_draco_attribute(gltf_t *gltf, const cJSON *index)
{
    const cJSON *accessor = item_at(gltf, LIST_ACCESSORS, cJSON_GetNumberValue(index));
    if (size_of(accessor, "componentType") == COMPONENT_FLOAT ||
        starts_with(index->string, "COLOR_"))
        return true;
    return fail(gltf->job->err,
                "its %s is quantized inside " DRACO
                ", which Scenecast cannot read; export it with one or the other",
                index->string);
}

static bool make_attributes_plain(gltf_t *gltf, cJSON *attributes, const cJSON *draco)
{
    for (cJSON *index = attributes ? attributes->child : NULL, *next; index; index = next) {
        next = index->next;
        const char *name = index->string ? index->string : "";
        bool color = strcmp(name, "COLOR_0") == 0;
        bool packed = member(member(draco, "attributes"), name);
        bool sound = true;
        if (starts_with(name, "JOINTS_"))
            sound =
                accessor_check(gltf, item_at(gltf, LIST_ACCESSORS, cJSON_GetNumberValue(index)));
        else if (color || starts_with(name, "POSITION") || starts_with(name, "NORMAL") ||
                 starts_with(name, "TEXCOORD_") || starts_with(name, "WEIGHTS_"))
            sound = packed ? check_draco_attribute(gltf, index)
                           : accessor_make_plain(gltf, index, color);
        else if (!packed) /* such as tangents, which the shader derives */
            cJSON_Delete(cJSON_DetachItemViaPointer(attributes, index));
        if (!sound)
            return false;
    }
    return true;
}

/* Assimp would drop an attribute that is short, or read past its end. */
static bool check_counts(const gltf_t *gltf, const cJSON *attributes, const cJSON *primitive)
{
    const cJSON *positions =
        referred(gltf, LIST_ACCESSORS, member(primitive, "attributes"), "POSITION");
    const cJSON *index;
    cJSON_ArrayForEach (index, attributes) {
        const cJSON *accessor = item_at(gltf, LIST_ACCESSORS, cJSON_GetNumberValue(index));
        if (positions && size_of(accessor, "count") != size_of(positions, "count"))
            return fail(gltf->job->err, "the file is damaged: %.50s is not given for every vertex",
                        index->string ? index->string : "an attribute");
    }
    return true;
}

static bool make_meshes_plain(gltf_t *gltf)
{
    cJSON *mesh;
    cJSON *primitive;
    cJSON *target;
    cJSON_ArrayForEach (mesh, member(gltf->root, "meshes")) {
        cJSON_ArrayForEach (primitive, member(mesh, "primitives")) {
            if (!make_attributes_plain(gltf, member(primitive, "attributes"),
                                       extension(primitive, DRACO)) ||
                !check_counts(gltf, member(primitive, "attributes"), primitive) ||
                (member(primitive, "indices") &&
                 !accessor_check(gltf, referred(gltf, LIST_ACCESSORS, primitive, "indices"))))
                return false;
            cJSON_ArrayForEach (target, member(primitive, "targets")) {
                if (member(target, "COLOR_0") || member(target, "TEXCOORD_0"))
                    job_warn(gltf->job, "morphs of colours and texture coordinates are left out");
                if (!make_attributes_plain(gltf, target, NULL) ||
                    !check_counts(gltf, target, primitive))
                    return false;
            }
        }
    }
    return true;
}

static bool expand_instances(gltf_t *gltf, cJSON *node)
{
    static const char *const parts[][2] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const cJSON *attributes = member(extension(node, INSTANCING), "attributes");
    if (!attributes || !member(node, "mesh"))
        return true;
    size_t count =
        size_of(item_at(gltf, LIST_ACCESSORS, cJSON_GetNumberValue(attributes->child)), "count");
    size_t first = BUFFER_COUNT(&gltf->lists[LIST_NODES], cJSON *);
    if (first + count > SCENE_MAX_NODES)
        return fail(gltf->job->err, "with its instances it passes the limit of %d nodes",
                    SCENE_MAX_NODES);

    cJSON *children = member(node, "children") ? member(node, "children")
                                               : cJSON_AddArrayToObject(node, "children");
    for (size_t i = 0; i < count; i++) {
        cJSON *instance = cJSON_CreateObject();
        cJSON_AddNumberToObject(instance, "mesh", number_or(node, "mesh", 0));
        cJSON_AddItemToArray(children,
                             cJSON_CreateNumber((double)add_item(gltf, LIST_NODES, instance)));
    }
    cJSON_DeleteItemFromObjectCaseSensitive(node, "mesh");

    bool sound = true;
    for (size_t part = 0; sound && part < COUNT_OF(parts); part++) {
        floats_t floats = {0};
        if (member(attributes, parts[part][0]))
            sound = accessor_read(gltf, referred(gltf, LIST_ACCESSORS, attributes, parts[part][0]),
                                  &floats);
        for (size_t i = 0; sound && i < count && i < floats.count; i++)
            put(item_at(gltf, LIST_NODES, (double)(first + i)), parts[part][1],
                cJSON_CreateFloatArray(floats.values + i * floats.width, (int)floats.width));
        free(floats.values);
    }
    return sound;
}

static cJSON *numbered_name(size_t number)
{
    char name[24];
    snprintf(name, sizeof name, "#%zu", number);
    return cJSON_CreateString(name);
}

/* Assimp keeps morph weights and bones with the mesh, so a node that has its own needs a copy. */
static void give_own_mesh(gltf_t *gltf, cJSON *node)
{
    const cJSON *mesh = referred(gltf, LIST_MESHES, node, "mesh");
    if (!mesh || !(member(node, "weights") || member(node, "skin")))
        return;
    cJSON *copy = cJSON_Duplicate(mesh, true);
    if (member(node, "weights"))
        put(copy, "weights", cJSON_Duplicate(member(node, "weights"), true));
    put(node, "mesh", cJSON_CreateNumber((double)add_item(gltf, LIST_MESHES, copy)));
}

/* Without them, each is the identity; Assimp crashes instead. */
static void state_bind_matrices(gltf_t *gltf)
{
    cJSON *skin;
    cJSON_ArrayForEach (skin, member(gltf->root, "skins")) {
        if (member(skin, "inverseBindMatrices"))
            continue;
        size_t count = (size_t)cJSON_GetArraySize(member(skin, "joints"));
        floats_t matrices = {memory_alloc(count, 16 * sizeof(float)), count, 16};
        for (size_t i = 0; i < 16 * count; i++)
            matrices.values[i] = i % 16 % 5 == 0 ? 1 : 0;
        put(skin, "inverseBindMatrices", cJSON_CreateNumber((double)accessor_add(gltf, matrices)));
        free(matrices.values);
    }
}

/* A file with no scene is shown as all its trees. */
static void state_scene(gltf_t *gltf)
{
    if (cJSON_GetArraySize(member(gltf->root, "scenes")) > 0)
        return;
    size_t count = BUFFER_COUNT(&gltf->lists[LIST_NODES], cJSON *);
    bool *has_parent = memory_alloc(count, sizeof *has_parent);
    const cJSON *child;
    for (size_t i = 0; i < count; i++) {
        cJSON_ArrayForEach (child, member(item_at(gltf, LIST_NODES, (double)i), "children")) {
            if (item_at(gltf, LIST_NODES, cJSON_GetNumberValue(child)))
                has_parent[(size_t)child->valuedouble] = true;
        }
    }
    put(gltf->root, "scenes", cJSON_Parse("[{\"nodes\": []}]"));
    cJSON *roots = member(member(gltf->root, "scenes")->child, "nodes");
    for (size_t i = 0; i < count; i++) {
        if (!has_parent[i])
            cJSON_AddItemToArray(roots, cJSON_CreateNumber((double)i));
    }
    free(has_parent);
}

static bool make_nodes_plain(gltf_t *gltf)
{
    state_scene(gltf);
    state_bind_matrices(gltf);
    for (size_t i = 0; i < BUFFER_COUNT(&gltf->lists[LIST_NODES], cJSON *); i++) {
        cJSON *node = item_at(gltf, LIST_NODES, (double)i);
        give_own_mesh(gltf, node);
        if (!expand_instances(gltf, node))
            return false;
        const char *name = cJSON_GetStringValue(member(node, "name"));
        *BUFFER_PUSH(&gltf->node_names, char *) = memory_copy(name, name ? strlen(name) : 0);
        put(node, "name", numbered_name(i));
        cJSON_DeleteItemFromObjectCaseSensitive(node, "extensions");
        cJSON_DeleteItemFromObjectCaseSensitive(node, "extras");
        cJSON_DeleteItemFromObjectCaseSensitive(node, "camera");
    }
    return true;
}

const char *gltf_node_name(const gltf_t *gltf, const char *renamed)
{
    size_t index = renamed[0] == '#' ? strtoul(renamed + 1, NULL, 10) : SIZE_MAX;
    return index < BUFFER_COUNT(&gltf->node_names, char *)
               ? BUFFER_ITEMS(&gltf->node_names, char *)[index]
               : "";
}

/* The document that Assimp sees: geometry, nodes and animation, with materials that are only names.
 */
static char *print_for_assimp(const gltf_t *gltf)
{
    static const char *const kept[] = {"asset",     "scene",       "scenes", "nodes",     "meshes",
                                       "accessors", "bufferViews", "skins",  "animations"};
    cJSON *plain = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (member(gltf->root, kept[i]))
            cJSON_AddItemReferenceToObject(plain, kept[i], member(gltf->root, kept[i]));
    }
    cJSON_AddItemToArray(cJSON_AddArrayToObject(plain, "extensionsUsed"),
                         cJSON_CreateString(DRACO));
    cJSON *buffer = cJSON_CreateObject();
    cJSON_AddNumberToObject(buffer, "byteLength", (double)gltf->binary.size);
    cJSON_AddItemToArray(cJSON_AddArrayToObject(plain, "buffers"), buffer);
    cJSON *materials = cJSON_AddArrayToObject(plain, "materials");
    for (size_t i = 0; i < BUFFER_COUNT(&gltf->lists[LIST_MATERIALS], cJSON *); i++) {
        cJSON *material = cJSON_CreateObject();
        cJSON_AddItemToObject(material, "name", numbered_name(i));
        cJSON_AddItemToArray(materials, material);
    }
    char *text = cJSON_PrintUnformatted(plain);
    cJSON_Delete(plain);
    return text;
}

static void write_glb(const gltf_t *gltf, buffer_t *out)
{
    char *json = print_for_assimp(gltf);
    size_t padding = -strlen(json) % 4;
    uint32_t json_size = (uint32_t)(strlen(json) + padding);
    uint32_t binary_size = (uint32_t)gltf->binary.size;
    const uint32_t head[] = {GLB_MAGIC, 2, GLB_HEADER + 16 + json_size + binary_size, json_size,
                             CHUNK_JSON};
    buffer_truncate(out, 0);
    buffer_append(out, head, sizeof head);
    buffer_append_text(out, json);
    buffer_append(out, "   ", padding);
    buffer_append(out, (uint32_t[]){binary_size, CHUNK_BINARY}, 2 * sizeof(uint32_t));
    buffer_append(out, gltf->binary.data, binary_size);
    free(json);
}

gltf_t *gltf_normalise(job_t *job, buffer_t *file)
{
    gltf_t *gltf = memory_alloc(1, sizeof *gltf);
    gltf->job = job;
    buffer_t json = *file;
    buffer_t chunk = {0};
    if ((starts_with(file->data, "glTF") && !split_glb(file, &json, &chunk, job->err)) ||
        !parse(gltf, &json) || !check_extensions(gltf, "extensionsRequired", true) ||
        !check_extensions(gltf, "extensionsUsed", false) || !gather_buffers(gltf, &chunk) ||
        !make_meshes_plain(gltf) || !make_animations_linear(gltf) || !make_nodes_plain(gltf)) {
        free(gltf);
        return NULL;
    }
    if (cJSON_GetArraySize(member(gltf->root, "scenes")) > 1)
        job_warn(job, "the file has several scenes, and only its default one is shown");
    write_glb(gltf, file);
    return gltf;
}
