/* What cJSON does not tell: where a value stands in the text, and why a text is not JSON. */
#ifndef SERVER_COMPILE_SYNTAX_H
#define SERVER_COMPILE_SYNTAX_H

#include <stddef.h>

#include "common/base/failure.h"

enum { SYNTAX_MAX_DEPTH = 256 };

/* Blanks what people add to JSON (a byte order mark, comments, trailing commas, no-break spaces)
 * without moving anything else. Refuses what cJSON would accept and misread. `text` ends with a
 * NUL, which `size` does not count. On failure `*offset` is the place. */
bool syntax_clean(char *text, size_t size, size_t *offset, failure_t *err);

/* Explains why a cleaned text did not parse, and returns the place: SIZE_MAX if its structure is
 * sound, so that the fault is within a number or a string. */
size_t syntax_explain(const char *text, failure_t *err);

/* The place of a value in a text that parsed, or of its key. Values count from 0, each container
 * before its contents. */
size_t syntax_locate(const char *text, size_t value_number, bool key);

#endif
