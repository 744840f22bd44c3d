/* json.h over cJSON. */
#include <cjson/cJSON.h>
#include <math.h>

#include "common/base/json.h"

static const cJSON *unwrap(const json_t *value)
{
    return (const cJSON *)value;
}

json_type_t json_type(const json_t *value)
{
    switch (value ? unwrap(value)->type & 0xff : cJSON_Invalid) {
    case cJSON_NULL:
        return JSON_NULL;
    case cJSON_False:
        return JSON_FALSE;
    case cJSON_True:
        return JSON_TRUE;
    case cJSON_Number:
        return JSON_NUMBER;
    case cJSON_String:
        return JSON_STRING;
    case cJSON_Array:
        return JSON_ARRAY;
    case cJSON_Object:
        return JSON_OBJECT;
    default:
        return JSON_MISSING;
    }
}

double json_number(const json_t *value)
{
    return json_type(value) == JSON_NUMBER ? unwrap(value)->valuedouble : NAN;
}

const char *json_string(const json_t *value)
{
    return value ? unwrap(value)->valuestring : NULL;
}

const json_t *json_first(const json_t *container)
{
    return container ? (const json_t *)unwrap(container)->child : NULL;
}

const json_t *json_next(const json_t *item)
{
    return item ? (const json_t *)unwrap(item)->next : NULL;
}

const char *json_key(const json_t *member)
{
    return member ? unwrap(member)->string : NULL;
}

void json_free(json_t *root)
{
    cJSON_Delete((cJSON *)root);
}

json_t *json_parse(const char *text, size_t size, size_t *error_offset)
{
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size + 1, &end, true);
    if (!root && error_offset)
        *error_offset = (size_t)(end - text);
    return (json_t *)root;
}
