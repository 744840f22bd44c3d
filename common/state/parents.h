/* Nodes that the presenter has moved in the tree. They are kept by name, so they outlast a reload.
 */
#ifndef COMMON_STATE_PARENTS_H
#define COMMON_STATE_PARENTS_H

#include "common/base/buffer.h"
#include "common/base/json.h"
#include "common/scene/pose.h"

enum { PARENTS_MAX = 256 };

/* All zeroes is none. */
typedef struct {
    buffer_t moves;
} parents_t;

void parents_free(parents_t *parents);
void parents_copy(const parents_t *from, parents_t *to);
bool parents_equal(const parents_t *a, const parents_t *b);

/* `to` is "" for the root. Returns false past PARENTS_MAX, or for a name that is too long. */
bool parents_put(parents_t *parents, const char *node, const char *to);

/* Returns false, leaving the file's tree, if a name is unknown or the moves make a cycle. */
bool parents_apply(const parents_t *parents, pose_t *pose);

/* The member "parents" of a message, which is left out when there are none. */
void parents_write(const parents_t *parents, buffer_t *out);
void parents_read(const json_t *message, parents_t *parents);

#endif
