#include "common/base/json.h"

#include <string.h>

const json_t *json_get(const json_t *object, const char *key)
{
    if (json_type(object) != JSON_OBJECT)
        return NULL;
    JSON_FOR_EACH (member, object) {
        if (strcmp(json_key(member), key) == 0)
            return member;
    }
    return NULL;
}

size_t json_count(const json_t *container)
{
    size_t count = 0;
    JSON_FOR_EACH (item, container)
        count++;
    return count;
}

bool json_is_text(const json_t *value, const char *text)
{
    const char *string = json_string(value);
    return string && strcmp(string, text) == 0;
}

bool json_flag(const json_t *object, const char *key)
{
    return json_type(json_get(object, key)) == JSON_TRUE;
}

double json_bounded(const json_t *object, const char *key, double otherwise)
{
    double number = json_number(json_get(object, key));
    return number >= -1e12 && number <= 1e12 ? number : otherwise;
}

bool json_copy_text(const json_t *value, char *out, size_t size)
{
    const char *text = json_string(value);
    bool fits = text && strlen(text) < size;
    memcpy(out, fits ? text : "", fits ? strlen(text) + 1 : 1);
    return fits;
}
