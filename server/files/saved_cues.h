/* The cues that "Save this view" adds to a scene. They are kept in NAME.cues.json beside its file,
 * or in the state folder where that cannot be, and follow the scene's own. */
#ifndef SERVER_FILES_SAVED_CUES_H
#define SERVER_FILES_SAVED_CUES_H

#include "server/files/show.h"

/* The source of a built-in lesson has no `scene`. A problem is only a warning. Every path that it
 * tried is appended to `paths`, if given. */
void saved_cues_load(show_t *show, show_source_t source, buffer_t *paths);

/* Appends a cue's JSON to the file, and the cue to the show. What the file held is kept as it was
 * typed, and one that cannot be understood is left alone. */
bool saved_cues_add(show_t *show, const buffer_t *cue, failure_t *err);

#endif
