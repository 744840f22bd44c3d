#include "client/core/library.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/maths.h"
#include "common/base/memory.h"

#define RETRY_S 1.0

enum { NUMBERS_PER_TICK = 200000 };

holding_t *library_find(const library_t *library, const char *name)
{
    holding_t *holding = library->first;
    while (holding && strcmp(holding->name, name) != 0)
        holding = holding->next;
    return holding;
}

static void remove_at(holding_t **link)
{
    holding_t *holding = *link;
    *link = holding->next;
    buffer_free(&holding->bytes);
    geometry_free(&holding->geometry);
    free(holding);
}

void library_free(library_t *library)
{
    while (library->first)
        remove_at(&library->first);
}

const holding_t *library_want(library_t *library, const char *name)
{
    static const holding_t misnamed = {.phase = ASSET_DAMAGED};
    size_t length = strspn(name, "0123456789abcdefghijklmnopqrstuvwxyz.");
    if (name[length] || length >= PROTOCOL_ASSET_NAME)
        return &misnamed;
    holding_t *holding = library_find(library, name);
    if (!holding) {
        holding = memory_alloc(1, sizeof *holding);
        memcpy(holding->name, name, length);
        holding->retry_s = INFINITY;
        holding->next = library->first;
        library->first = holding;
        library->host->fetch(library->host->context, holding->name);
    }
    holding->wanted = true;
    return holding;
}

void library_begin_sweep(library_t *library)
{
    for (holding_t *holding = library->first; holding; holding = holding->next)
        holding->wanted = false;
}

void library_end_sweep(library_t *library)
{
    for (holding_t **link = &library->first; *link;) {
        if ((*link)->wanted) {
            link = &(*link)->next;
        } else {
            library->host->forget(library->host->context, (*link)->name);
            remove_at(link);
        }
    }
}

static asset_phase_t phase_on_arrival(const char *name, size_t size)
{
    if (asset_is(name, PICTURE_EXTENSION))
        return size > 0 ? ASSET_DAMAGED : ASSET_READY;
    return asset_is(name, GEOMETRY_EXTENSION) ? ASSET_DECODING : ASSET_READY;
}

void library_fetched(library_t *library, const char *name, const void *bytes, size_t size)
{
    holding_t *holding = library_find(library, name);
    if (!holding) {
        library->host->forget(library->host->context, name);
    } else if (holding->phase == ASSET_FETCHING) {
        buffer_append(&holding->bytes, bytes, size);
        holding->phase = phase_on_arrival(name, size);
    }
}

void library_fetch_failed(library_t *library, const char *name, double now_s)
{
    holding_t *holding = library_find(library, name);
    if (holding && holding->phase == ASSET_FETCHING) {
        holding->retry_s = now_s + RETRY_S;
        holding->received = 0;
    }
}

static void decode_some(holding_t *holding)
{
    geometry_status_t status =
        geometry_decode(&holding->geometry, &holding->bytes, NUMBERS_PER_TICK);
    if (status == GEOMETRY_PARTIAL)
        return;
    holding->phase = status == GEOMETRY_COMPLETE ? ASSET_READY : ASSET_DAMAGED;
    buffer_free(&holding->bytes);
}

double library_tick(library_t *library, double now_s)
{
    double due_s = INFINITY;
    for (holding_t *holding = library->first; holding; holding = holding->next) {
        if (now_s >= holding->retry_s) {
            holding->retry_s = INFINITY;
            library->host->fetch(library->host->context, holding->name);
        }
        if (holding->phase == ASSET_DECODING && due_s > now_s) {
            decode_some(holding);
            due_s = now_s;
        }
        due_s = maths_min(due_s, holding->retry_s);
    }
    return due_s;
}
