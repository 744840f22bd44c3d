/* Sound things for the targets to start from, and to use beside the one that is being fuzzed. */
#ifndef TESTS_FUZZ_SAMPLES_H
#define TESTS_FUZZ_SAMPLES_H

#include "server/files/show.h"

/* A small scene with a little of everything, a model included. In it, ' stands for ". */
extern const char sample_scene[];

/* Lectures on that scene, as theatre_play() takes them, with ' for ". NULL follows the last. */
extern const char *const sample_lectures[];

/* A skinned and morphing quad, a line and some points. Both append, and the first is gzipped. */
void sample_geometry(buffer_t *out);
void sample_outline(buffer_t *bundle);

/* Compiles and publishes a scene, in which every file is `model`: by default the one above.
 * Returns NULL if it is refused. */
show_t *sample_compile(const char *text, size_t size, const imported_t *model);
show_t *sample_show(const imported_t *model);

/* Borrowed: a file of the sample scene or of a lesson. Any other scene's name gives the sample
 * scene, so that a kept input outlasts a change to its digest. Otherwise NULL. */
asset_t *sample_asset(const char *name);

/* Whether it is small enough to be drawn hundreds of times a second. */
bool sample_is_light(const scene_t *scene);

#endif
