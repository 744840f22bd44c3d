#include "server/import/gltf/document.h"

static const char *const list_keys[LIST_COUNT] = {
    "accessors", "bufferViews", "nodes", "meshes", "materials", "textures", "images", "samplers",
};

void put(cJSON *owner, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(owner, key);
    cJSON_AddItemToObject(owner, key, value);
}

void index_lists(gltf_t *gltf)
{
    for (list_t list = 0; list < LIST_COUNT; list++) {
        if (!cJSON_IsArray(member(gltf->root, list_keys[list])))
            put(gltf->root, list_keys[list], cJSON_CreateArray());
        cJSON *item;
        cJSON_ArrayForEach (item, member(gltf->root, list_keys[list]))
            *BUFFER_PUSH(&gltf->lists[list], cJSON *) = item;
    }
}

cJSON *item_at(const gltf_t *gltf, list_t list, double index)
{
    size_t count = BUFFER_COUNT(&gltf->lists[list], cJSON *);
    return index >= 0 && index < (double)count
               ? BUFFER_ITEMS(&gltf->lists[list], cJSON *)[(size_t)index]
               : NULL;
}

size_t add_item(gltf_t *gltf, list_t list, cJSON *item)
{
    cJSON_AddItemToArray(member(gltf->root, list_keys[list]), item);
    *BUFFER_PUSH(&gltf->lists[list], cJSON *) = item;
    return BUFFER_COUNT(&gltf->lists[list], cJSON *) - 1;
}
