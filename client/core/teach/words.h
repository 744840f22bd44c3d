/* Measuring, shortening and writing what is set in fixed-width letters. */
#ifndef CLIENT_CORE_TEACH_WORDS_H
#define CLIENT_CORE_TEACH_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#include "common/scene/scene.h"

enum { WORDS_MAX = 96, NUMBER_COLUMNS = 5 };

/* Short enough to pass by value. */
typedef struct {
    char text[WORDS_MAX];
} words_t;

int words_columns(const char *text, size_t size);

/* Ends with an ellipsis if it would pass that many columns. */
words_t words_shortened(const char *text, int columns);

words_t words_joined(const char *first, const char *second);

/* With exactly so many decimals; from 1e9 up, with an exponent. */
words_t words_fixed(double value, int decimals);

/* In at most NUMBER_COLUMNS. `peers` is the size of the numbers that it stands among: where those
 * are all tiny, it gets an exponent and is not rounded to nothing. */
words_t words_entry(double value, double peers);

/* A copy's name, shortened. */
words_t words_node(const scene_t *scene, uint32_t id);

#endif
