#include "server/assets/bundle.h"

#include <string.h>

/* Entries are padded to this, so that their records can be used in place. */
enum { ALIGNMENT = 8 };

typedef struct {
    uint32_t tag, size;
} head_t;

void bundle_add(buffer_t *bundle, bundle_tag_t tag, const void *bytes, size_t size)
{
    buffer_append(bundle, &(head_t){tag, (uint32_t)size}, sizeof(head_t));
    buffer_append(bundle, bytes, size);
    buffer_extend(bundle, -size % ALIGNMENT);
}

bool bundle_next(const buffer_t *bundle, size_t *cursor, bundle_entry_t *entry)
{
    head_t head;
    if (*cursor + sizeof head > bundle->size)
        return false;
    memcpy(&head, bundle->data + *cursor, sizeof head);
    *entry = (bundle_entry_t){head.tag, bundle->data + *cursor + sizeof head, head.size};
    *cursor += sizeof head + entry->size + -entry->size % ALIGNMENT;
    return *cursor <= bundle->size;
}

const char *outline_text(const buffer_t *outline, uint32_t offset)
{
    return offset < outline[BUNDLE_NAMES].size ? outline[BUNDLE_NAMES].data + offset : "";
}

const char *outline_clip_name(const buffer_t *outline, size_t clip)
{
    return outline_text(outline, BUFFER_ITEMS(&outline[BUNDLE_CLIPS], uint32_t)[clip]);
}

size_t outline_find_clip(const buffer_t *outline, const char *name)
{
    for (size_t i = 0; i < BUFFER_COUNT(&outline[BUNDLE_CLIPS], uint32_t); i++) {
        if (strcmp(outline_clip_name(outline, i), name) == 0)
            return i;
    }
    return SIZE_MAX;
}
