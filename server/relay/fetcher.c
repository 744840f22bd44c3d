#include "server/relay/fetcher.h"

#include <stdio.h>

#define PATIENCE_S 2.0 /* with no piece at all, before they are asked for again */
#define UNWANTED_S 30.0

enum { WINDOW_BYTES = 8 * WIRE_PIECE_BYTES };

typedef struct {
    char name[PROTOCOL_ASSET_NAME];
    buffer_t bytes;
    size_t size;  /* 1 until it is known */
    size_t asked; /* up to where */
    double heard_s, wanted_s;
} fetch_t;

static size_t count_of(const fetcher_t *fetcher)
{
    return BUFFER_COUNT(&fetcher->fetches, fetch_t);
}

static fetch_t *fetch_at(const fetcher_t *fetcher, size_t index)
{
    return &BUFFER_ITEMS(&fetcher->fetches, fetch_t)[index];
}

void fetcher_free(fetcher_t *fetcher)
{
    for (size_t i = 0; i < count_of(fetcher); i++)
        buffer_free(&fetch_at(fetcher, i)->bytes);
    buffer_free(&fetcher->fetches);
}

static fetch_t *find(const fetcher_t *fetcher, const char *name)
{
    for (size_t i = 0; i < count_of(fetcher); i++) {
        fetch_t *at = fetch_at(fetcher, i);
        if (name && strcmp(at->name, name) == 0)
            return at;
    }
    return NULL;
}

static void drop(fetcher_t *fetcher, fetch_t *fetch)
{
    buffer_free(&fetch->bytes);
    *fetch = *fetch_at(fetcher, count_of(fetcher) - 1);
    buffer_truncate(&fetcher->fetches, fetcher->fetches.size - sizeof *fetch);
}

static void fill_window(fetcher_t *fetcher, double now_s)
{
    for (;;) {
        fetch_t *smallest = NULL;
        size_t awaited = 0;
        for (size_t i = 0; i < count_of(fetcher); i++) {
            fetch_t *at = fetch_at(fetcher, i);
            awaited += at->asked - at->bytes.size;
            if (at->asked < at->size && (!smallest || at->size < smallest->size))
                smallest = at;
        }
        if (!smallest || awaited >= WINDOW_BYTES)
            return;
        if (smallest->asked == smallest->bytes.size)
            smallest->heard_s = now_s;
        fetcher->ask(fetcher->context, smallest->name, smallest->asked);
        smallest->asked += WIRE_PIECE_BYTES;
    }
}

answer_t fetcher_get(fetcher_t *fetcher, const char *name, size_t size, asset_t **asset,
                     double now_s)
{
    *asset = store_find(fetcher->store, name);
    if (*asset || size > fetcher->store->limit || strlen(name) >= PROTOCOL_ASSET_NAME)
        return *asset ? ANSWER_YES : ANSWER_NO;
    fetch_t *fetch = find(fetcher, name);
    if (!fetch) {
        fetch = BUFFER_PUSH(&fetcher->fetches, fetch_t);
        snprintf(fetch->name, sizeof fetch->name, "%s", name);
        fetch->size = size ? size : 1;
        fill_window(fetcher, now_s);
    }
    fetch->wanted_s = now_s;
    return ANSWER_WAIT;
}

bool fetcher_take(fetcher_t *fetcher, wire_message_t piece, double now_s)
{
    fetch_t *fetch = find(fetcher, json_string(json_get(piece.head, "name")));
    size_t size = wire_count(piece.head, "size");
    if (!fetch || wire_count(piece.head, "offset") != fetch->bytes.size ||
        size > fetcher->store->limit || piece.tail.size > WIRE_PIECE_BYTES)
        return false;
    fetch->size = size;
    fetch->heard_s = now_s;
    buffer_append(&fetch->bytes, piece.tail.data, piece.tail.size);
    fetch->asked = fetch->asked > fetch->bytes.size ? fetch->asked : fetch->bytes.size;
    asset_t *asset = NULL;
    if (fetch->bytes.size >= size) {
        /* Its name is its hash, so one room cannot plant a file for another. */
        asset = asset_adopt(&fetch->bytes, fetch->name);
        if (asset)
            store_add(fetcher->store, asset);
        drop(fetcher, fetch);
    }
    fill_window(fetcher, now_s);
    return asset != NULL;
}

void fetcher_tick(fetcher_t *fetcher, double now_s)
{
    for (size_t i = count_of(fetcher); i-- > 0;) {
        fetch_t *fetch = fetch_at(fetcher, i);
        if (now_s > fetch->wanted_s + UNWANTED_S)
            drop(fetcher, fetch);
        else if (now_s > fetch->heard_s + PATIENCE_S)
            fetch->asked = fetch->bytes.size;
    }
    fill_window(fetcher, now_s);
}
