#include "tests/unit/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "tests/unit/unit.h"

char *fixture_text(const char *text)
{
    char *copy = memory_copy(text, strlen(text));
    for (char *at = copy; (at = strchr(at, '\''));)
        *at = '"';
    return copy;
}

json_t *fixture_parse(const buffer_t *written)
{
    json_t *json = json_parse(buffer_text(written), written->size, NULL);
    if (!json)
        print_error("not JSON: %s\n", buffer_text(written));
    assert_non_null(json);
    return json;
}

json_t *fixture_json(const char *text)
{
    buffer_t real = {.data = fixture_text(text), .size = strlen(text)};
    json_t *json = fixture_parse(&real);
    buffer_free(&real);
    return json;
}

static show_t *publish(const embedded_t *file)
{
    failure_t err = {0};
    show_t *show = show_load_lesson(file, NULL, &err);
    assert_string_equal(show ? "" : err.message, "");
    show_publish(show);
    return show;
}

show_t *fixture_show(const char *text)
{
    char *real = fixture_text(text);
    show_t *show = publish(&(embedded_t){.name = "fixture", .bytes = real, .size = strlen(real)});
    free(real);
    return show;
}

show_t *fixture_lesson(const char *name)
{
    const embedded_t *lesson = embedded_find(embedded_lessons, name);
    assert_non_null(lesson);
    return publish(lesson);
}

scene_t *fixture_scene(const char *text)
{
    show_t *show = fixture_show(text);
    scene_t *scene = scene_load(show->scene->bytes, show->scene->size);
    show_destroy(show);
    assert_non_null(scene);
    return scene;
}

void fixture_values(const scene_t *scene, double time, double values[CHANNEL_MAX])
{
    for (uint32_t i = 0; i < CHANNEL_MAX; i++)
        values[i] = i < scene->channel_count ? scene->channels[i].initial : 0;
    values[CHANNEL_TIME] = time;
}
