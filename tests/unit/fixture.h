/* Scenes and messages from text. To spare the backslashes, ' stands for " throughout. A mistake in
 * the text fails the test. */
#ifndef TESTS_UNIT_FIXTURE_H
#define TESTS_UNIT_FIXTURE_H

#include "common/base/json.h"
#include "server/files/show.h"

/* The text with its real quotes. Release with free(). */
char *fixture_text(const char *text);

json_t *fixture_json(const char *text);

/* What the product wrote, whose quotes are real. */
json_t *fixture_parse(const buffer_t *written);

/* Both are published. */
show_t *fixture_show(const char *text);
show_t *fixture_lesson(const char *name);

scene_t *fixture_scene(const char *text);

/* Every channel at its initial value, except for the time. */
void fixture_values(const scene_t *scene, double time, double values[CHANNEL_MAX]);

#endif
