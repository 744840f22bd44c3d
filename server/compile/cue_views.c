#include "server/compile/cue_views.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "common/scene/pose.h"
#include "server/compile/suggest.h"

bool order_read(const json_t *list, uint32_t *order, failure_t *err)
{
    bool three = json_type(list) == JSON_ARRAY && json_count(list) == FACTOR_COUNT;
    for (uint32_t i = 0; three && i < ORDER_COUNT; i++) {
        int same = 0;
        for (const json_t *word = json_first(list);
             json_string(word) &&
             strcasecmp(json_string(word), factor_names[factor_orders[i][same]]) == 0;
             word = json_next(word))
            same++;
        if (same == FACTOR_COUNT) {
            *order = i;
            return true;
        }
    }
    return fail(err, "expected a list of \"scale\", \"rotate\" and \"translate\", once each");
}

bool frozen_take(const scene_t *scene, const double values[CHANNEL_MAX], frozen_t *frozen)
{
    registers_t registers;
    registers_init(&registers, scene);
    registers_update(&registers, values);
    pose_local(&registers, scene_find_id(scene, frozen->name), frozen->local);
    registers_free(&registers);
    bool finite = true;
    for (int i = 0; i < 16; i++)
        finite = finite && fabsf(frozen->local[i / 4][i % 4]) <= CHANNEL_UNBOUNDED;
    return finite;
}

static bool read_show(compiler_t *compiler, const json_t *show, views_t *views)
{
    if (json_type(show) == JSON_OBJECT || (!json_string(show) && json_type(show) != JSON_ARRAY))
        return json_type(show) == JSON_NULL ||
               refuse_type(compiler, show, "a list of views, such as [\"matrices\", \"path\"]");
    for (const json_t *word = json_string(show) ? show : json_first(show); word;
         word = word == show ? NULL : json_next(word)) {
        uint32_t view = 0;
        if (!read_word(compiler, word, KEYS(view_names), &view))
            return false;
        views->on[view] = true;
    }
    return true;
}

/* A name, or a member whose key is the name and whose value is the matrix. */
static bool read_frozen(compiler_t *compiler, const json_t *value, bool with_matrix, views_t *views)
{
    const char *name = json_key(value);
    uint32_t id;
    double entries[16] = {0};
    if (views->frozen_count == VIEWS_MAX_FROZEN)
        return refuse(compiler, value, "at most %d nodes can be frozen", VIEWS_MAX_FROZEN);
    if (with_matrix && json_count(value) != COUNT_OF(entries))
        return refuse_type(compiler, value, "a matrix, as a list of 16 numbers");
    if (with_matrix ? !read_constants(compiler, value, COUNT_OF(entries), entries)
                    : !read_text(compiler, value, SCENE_MAX_COPY_NAME, &name))
        return false;
    if (!find_node(compiler->out->scene, name, &id, compiler->err))
        return compiler_blame(compiler, value, with_matrix ? SOURCE_AT_KEY : SOURCE_AT_VALUE);

    for (uint32_t i = 0; i < views->frozen_count; i++) {
        if (strcmp(views->frozen[i].name, name) == 0)
            return refuse(compiler, value, "\"%s\" is given twice", name);
    }
    frozen_t *frozen = &views->frozen[views->frozen_count++];
    snprintf(frozen->name, sizeof frozen->name, "%s", name);
    for (int i = 0; i < 16; i++)
        frozen->local[i / 4][i % 4] = (float)entries[i];
    return true;
}

static bool read_freeze(compiler_t *compiler, const json_t *freeze, views_t *views)
{
    json_type_t type = json_type(freeze);
    if (type != JSON_NULL && type != JSON_ARRAY && type != JSON_OBJECT)
        return read_frozen(compiler, freeze, false, views);
    JSON_FOR_EACH (item, freeze) {
        if (!read_frozen(compiler, item, type == JSON_OBJECT, views))
            return false;
    }
    return true;
}

static bool read_build(compiler_t *compiler, const json_t *build, views_t *views)
{
    static const char *const keys[] = {"steps", "order"};
    const json_t *found[COUNT_OF(keys)] = {build};
    uint32_t steps = FACTOR_COUNT;
    if (json_type(build) == JSON_NULL)
        return true;
    if ((json_type(build) == JSON_OBJECT && !read_members(compiler, build, KEYS(keys), found)) ||
        !read_whole(compiler, found[0], 0, FACTOR_COUNT, &steps))
        return false;
    if (found[1] && !order_read(found[1], &views->order, compiler->err))
        return compiler_blame(compiler, found[1], SOURCE_AT_VALUE);
    views->building = true;
    views->steps.to = steps;
    return true;
}

bool read_cue_views(compiler_t *compiler, const json_t *show, const json_t *freeze,
                    const json_t *build, cue_views_t *out)
{
    *out = (cue_views_t){show != NULL, freeze != NULL, build != NULL};
    return (!show || read_show(compiler, show, &out->views)) &&
           (!freeze || read_freeze(compiler, freeze, &out->views)) &&
           (!build || read_build(compiler, build, &out->views));
}

void cue_views_apply(const cue_views_t *cue, const scene_t *scene, const double values[CHANNEL_MAX],
                     views_t *views)
{
    if (cue->shows)
        memcpy(views->on, cue->views.on, sizeof views->on);
    if (cue->builds) {
        views->building = cue->views.building;
        views->order = cue->views.order;
        views->steps = cue->views.steps;
    }
    if (cue->freezes)
        views->frozen_count = 0;
    for (uint32_t i = 0; i < cue->views.frozen_count; i++) {
        frozen_t frozen = cue->views.frozen[i];
        if (frozen.local[3][3] != 0 || frozen_take(scene, values, &frozen))
            views->frozen[views->frozen_count++] = frozen;
    }
}
