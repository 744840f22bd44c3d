/* A lecture's steps. They stay on the server: a caption travels when it is shown, and notes only to
 * presenters. */
#ifndef SERVER_COMPILE_CUES_H
#define SERVER_COMPILE_CUES_H

#include "common/state/lecture.h"
#include "server/compile/cue_views.h"

enum { CUES_MAX = 500, CUE_MAX_NOTES = 4096 };

typedef struct {
    char *caption, *notes;
    char *highlight;            /* NULL leaves it as it was; "" clears it */
    double values[CHANNEL_MAX]; /* NaN leaves a channel as it was */
    cue_views_t views;
    double seconds; /* that an exhibit stays on it; 0 for the usual time */
} cue_t;

/* `cues` is a buffer of cue_t. */
void cues_truncate(buffer_t *cues, size_t count);
void cues_free(buffer_t *cues);

/* Cue `index` is the scene's defaults with cues 0 to `index` applied in order. A part of the clock
 * that no cue at all mentions is left to the presenter, as NaN. Of the lecture, it sets the
 * highlight and the views. */
void cues_resolve(const buffer_t *cues, const scene_t *scene, size_t index,
                  double values[CHANNEL_MAX], lecture_t *lecture);

/* Writes an object that reads back as a cue of these values, with the lecture's highlight and
 * views. */
void cue_write(const scene_t *scene, const double values[CHANNEL_MAX], const char *caption,
               const lecture_t *lecture, buffer_t *out);

#endif
