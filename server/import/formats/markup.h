/* Finds the tags in XML text. It checks nothing: Assimp parses the same text in earnest. */
#ifndef SERVER_IMPORT_FORMATS_MARKUP_H
#define SERVER_IMPORT_FORMATS_MARKUP_H

#include <stdbool.h>

/* Points into the text. To start, set `end` to the text. */
typedef struct {
    const char *name; /* without a prefix; that of a closing tag starts with its slash */
    const char *attributes, *end;
} tag_t;

/* Past the last tag, returns false and changes nothing. */
bool tag_next(tag_t *tag);
bool tag_is(const tag_t *tag, const char *name);

/* Where an attribute's value starts, just after its quote, or NULL. */
const char *tag_find(const tag_t *tag, const char *attribute);

/* Allocates an attribute's value with its entities replaced, or returns NULL. */
char *tag_text(const tag_t *tag, const char *attribute);

long tag_number(const tag_t *tag, const char *attribute, long usual);

#endif
