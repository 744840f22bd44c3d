#include "server/compile/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"

enum { LONGEST = 64 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

/* Other programs' words for ours. */
static bool is_synonym(const char *typed, const char *name)
{
    static const char *const synonyms[][2] = {
        {"cube", "box"},         {"ball", "sphere"},
        {"radius", "size"},      {"translation", "position"},
        {"alpha", "opacity"},    {"parameters", "params"},
        {"select", "highlight"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++) {
        if (strcasecmp(typed, synonyms[i][0]) == 0 && strcmp(name, synonyms[i][1]) == 0)
            return true;
    }
    return false;
}

void suggestion_consider(suggestion_t *suggestion, const char *name)
{
    size_t typed_length = strlen(suggestion->typed);
    size_t name_length = name ? strlen(name) : 0;
    if (name_length == 0 || name_length > LONGEST || typed_length > LONGEST)
        return;

    size_t distance = edit_distance(suggestion->typed, typed_length, name, name_length);
    size_t allowed = (typed_length + 1) / 3;
    bool abbreviation = typed_length >= 3 && strncmp(name, suggestion->typed, typed_length) == 0;
    if (abbreviation || is_synonym(suggestion->typed, name))
        distance = least(distance, allowed);
    if (distance <= allowed && (!suggestion->text[0] || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s\"?", name);
    }
}

void suggestion_consider_all(suggestion_t *suggestion, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        suggestion_consider(suggestion, names[i]);
}

bool find_node(const scene_t *scene, const char *name, uint32_t *id, failure_t *err)
{
    *id = scene_find_id(scene, name);
    if (*id != SCENE_NONE)
        return true;
    suggestion_t near = {.typed = name};
    for (uint32_t i = 0; i < scene->node_count && i < 1000; i++) {
        char first_copy[SCENE_MAX_COPY_NAME];
        scene_name_copy(scene, &scene->nodes[i], 0, first_copy);
        suggestion_consider(&near, scene->nodes[i].name ? first_copy : NULL);
    }
    return fail(err, "unknown node \"%.64s\"%s", name, near.text);
}
