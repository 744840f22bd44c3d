/* json.h over a tree that the page copies from JSON.parse, which spares the download a parser. */
#include <emscripten.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/json.h"
#include "common/base/memory.h"

struct json {
    json_type_t type;
    double number;
    char *key, *string;
    json_t *first, *last, *next;
};

/* Appends a value to a container, or makes a root. Takes over the strings, which may be NULL. */
EMSCRIPTEN_KEEPALIVE json_t *json_add(json_t *container, json_type_t type, char *key, double number,
                                      char *string)
{
    json_t *value = memory_alloc(1, sizeof *value);
    value->type = type;
    value->number = number;
    value->key = key;
    value->string = string;
    if (container) {
        *(container->last ? &container->last->next : &container->first) = value;
        container->last = value;
    }
    return value;
}

void json_free(json_t *root)
{
    for (json_t *next; root; root = next) {
        next = root->next;
        json_free(root->first);
        free(root->key);
        free(root->string);
        free(root);
    }
}

json_type_t json_type(const json_t *value)
{
    return value ? value->type : JSON_MISSING;
}

double json_number(const json_t *value)
{
    return json_type(value) == JSON_NUMBER ? value->number : NAN;
}

const char *json_string(const json_t *value)
{
    return value ? value->string : NULL;
}

const json_t *json_first(const json_t *container)
{
    return container ? container->first : NULL;
}

const json_t *json_next(const json_t *item)
{
    return item ? item->next : NULL;
}

const char *json_key(const json_t *member)
{
    return member ? member->key : NULL;
}
