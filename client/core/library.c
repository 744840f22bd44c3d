#include "client/core/library.h"

#include <string.h>

#include "common/base/maths.h"

#define RETRY_S 1.0

typedef struct {
    char name[PROTOCOL_ASSET_NAME];
    buffer_t bytes;
    bool ready, wanted;
    double retry_s;
} entry_t;

#define FOR_EACH_ENTRY(entry, library)                                                   \
    for (entry_t * (entry) = BUFFER_ITEMS(&(library)->entries, entry_t);                 \
         (entry) && (char *)(entry) < (library)->entries.data + (library)->entries.size; \
         (entry)++)

static entry_t *find(const library_t *library, const char *name)
{
    FOR_EACH_ENTRY (entry, library) {
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

void library_free(library_t *library)
{
    FOR_EACH_ENTRY (entry, library)
        buffer_free(&entry->bytes);
    buffer_free(&library->entries);
}

const buffer_t *library_want(library_t *library, const char *name)
{
    size_t length = strspn(name, "0123456789abcdefghijklmnopqrstuvwxyz.");
    if (name[length] || length >= PROTOCOL_ASSET_NAME)
        return NULL;
    entry_t *entry = find(library, name);
    if (!entry) {
        entry = BUFFER_PUSH(&library->entries, entry_t);
        memcpy(entry->name, name, length);
        entry->retry_s = INFINITY;
        library->host->fetch(library->host->context, entry->name);
    }
    entry->wanted = true;
    return entry->ready ? &entry->bytes : NULL;
}

void library_begin_sweep(library_t *library)
{
    FOR_EACH_ENTRY (entry, library)
        entry->wanted = false;
}

void library_end_sweep(library_t *library)
{
    size_t kept = 0;
    FOR_EACH_ENTRY (entry, library) {
        if (entry->wanted) {
            BUFFER_ITEMS(&library->entries, entry_t)[kept++] = *entry;
        } else {
            library->host->forget(library->host->context, entry->name);
            buffer_free(&entry->bytes);
        }
    }
    buffer_truncate(&library->entries, kept * sizeof(entry_t));
}

void library_fetched(library_t *library, const char *name, const void *bytes, size_t size)
{
    entry_t *entry = find(library, name);
    if (!entry) {
        library->host->forget(library->host->context, name);
    } else if (!entry->ready) {
        buffer_append(&entry->bytes, bytes, size);
        entry->ready = true;
    }
}

void library_fetch_failed(library_t *library, const char *name, double now_s)
{
    entry_t *entry = find(library, name);
    if (entry && !entry->ready)
        entry->retry_s = now_s + RETRY_S;
}

double library_tick(library_t *library, double now_s)
{
    double due_s = INFINITY;
    FOR_EACH_ENTRY (entry, library) {
        if (now_s >= entry->retry_s) {
            entry->retry_s = INFINITY;
            library->host->fetch(library->host->context, entry->name);
        }
        due_s = maths_min(due_s, entry->retry_s);
    }
    return due_s;
}
