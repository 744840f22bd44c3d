#include "server/compile/intern.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

struct intern_slot {
    uint32_t hash; /* 0 in an empty slot */
    uint32_t number;
};

static uint32_t hash_of(const unsigned char *bytes, size_t size)
{
    uint64_t hash = size;
    size_t at = 0;
    for (uint32_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15U;
    }
    for (; at < size; at++)
        hash = (hash ^ hash >> 29 ^ bytes[at]) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash >> 32) | 0x80000000U;
}

static void grow(intern_t *table)
{
    uint32_t slot_count = table->slot_count ? 4 * table->slot_count : 64;
    struct intern_slot *slots = memory_alloc(slot_count, sizeof *slots);
    for (uint32_t i = 0; i < table->slot_count; i++) {
        uint32_t at = table->slots[i].hash;
        if (!at)
            continue;
        while (slots[at & (slot_count - 1)].hash)
            at++;
        slots[at & (slot_count - 1)] = table->slots[i];
    }
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
}

uint32_t intern_offset(const intern_t *table, uint32_t number)
{
    return BUFFER_ITEMS(&table->starts, uint32_t)[number];
}

static bool holds(const intern_t *table, uint32_t number, const void *bytes, size_t size)
{
    size_t offset = intern_offset(table, number);
    return size <= table->bytes.size - offset &&
           memcmp(table->bytes.data + offset, bytes, size) == 0;
}

uint32_t intern_append(intern_t *table, const void *bytes, size_t size)
{
    *BUFFER_PUSH(&table->starts, uint32_t) = (uint32_t)table->bytes.size;
    buffer_append(&table->bytes, bytes, size);
    return table->count++;
}

uint32_t intern_add(intern_t *table, const void *bytes, size_t size)
{
    if (table->slots_used >= table->slot_count / 2)
        grow(table);
    uint32_t hash = hash_of(bytes, size);
    for (uint32_t at = hash;; at++) {
        struct intern_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (slot->hash == hash && holds(table, slot->number, bytes, size))
            return slot->number;
        if (!slot->hash) {
            *slot = (struct intern_slot){hash, table->count};
            table->slots_used++;
            return intern_append(table, bytes, size);
        }
    }
}

void intern_free(intern_t *table)
{
    buffer_free(&table->bytes);
    buffer_free(&table->starts);
    free(table->slots);
    *table = (intern_t){0};
}
