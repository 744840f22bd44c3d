/* The shared state that is not numbers on a course: the cue, the highlight, who drives, and so on.
 */
#ifndef COMMON_STATE_LECTURE_H
#define COMMON_STATE_LECTURE_H

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/state/tape.h"
#include "common/state/views.h"

/* Bytes, with the NUL. */
enum { LECTURE_MAX_CAPTION = 512, LECTURE_MAX_NAME = 64, CARD_MAX_LINK = 384, CARD_MAX_QR = 1400 };

/* Plain data. All zeroes is how a scene begins. */
typedef struct {
    uint32_t cue; /* from 1; 0 before the first */
    uint32_t cue_count;
    char caption[LECTURE_MAX_CAPTION];
    char selected[SCENE_MAX_COPY_NAME];
    bool blank, inviting;
    bool locked;      /* the audience may not look around */
    uint32_t recalls; /* each new one brings the audience back */
    uint32_t driver;  /* the id of the viewer to whom control is lent, or 0 */
    bool restorable;  /* the view from before that can be brought back */
    char driver_name[LECTURE_MAX_NAME];
    bool testing;    /* displays show the test pattern */
    uint32_t idle_s; /* in an exhibit, how long a look around lasts untouched; else 0 */
    views_t views;
    tape_t tape;
} lecture_t;

/* Where the laser is: on a node, in its own coordinates, so that it moves with it. */
typedef struct {
    bool on;
    uint32_t id;
    double point[3];
} spot_t;

/* A link, and its QR code: the modules row by row, four to a hexadecimal digit, 1 for dark. */
typedef struct {
    char link[CARD_MAX_LINK];
    char qr[CARD_MAX_QR];
} card_t;

/* These add members to an open message, and leave out what is as it began. The driver's name is
 * only for the wall. */
void lecture_write(const lecture_t *lecture, bool for_wall, buffer_t *out);
void spot_write(const spot_t *spot, buffer_t *out);
void card_write(const card_t *card, buffer_t *out);

/* Copies what concerns the room and the people in it, and not the picture. A recording has none of
 * that. */
void lecture_copy_house(const lecture_t *from, lecture_t *to);

void lecture_read(const json_t *message, lecture_t *lecture);
void card_read(const json_t *message, card_t *card);

/* Reads the value of a member "pointer". Returns false, with the laser off, if it is malformed. */
bool spot_read(const json_t *value, spot_t *spot);

/* The width of a card's QR code in modules, and one of them. */
int card_qr_width(const card_t *card);
bool card_qr_is_dark(const card_t *card, int width, int x, int y);

#endif
