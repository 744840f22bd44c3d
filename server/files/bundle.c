#include "server/files/bundle.h"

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
