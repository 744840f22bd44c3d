/* Files that the build puts into a program, with tools/embed.sh. */
#ifndef COMMON_BASE_EMBEDDED_H
#define COMMON_BASE_EMBEDDED_H

#include <string.h>

/* A table of these ends with a NULL name. */
typedef struct {
    const char *name;
    const char *bytes; /* followed by a NUL */
    size_t size;
    const char *checksum;
} embedded_t;

static inline const embedded_t *embedded_find(const embedded_t *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

#endif
