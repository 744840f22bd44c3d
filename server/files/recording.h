/* A recording's file, as docs/recordings.md describes it. Every release must open every earlier
 * one's, and they hold compiled scenes and geometry: so a change to those needs a new version here,
 * and a migration. */
#ifndef SERVER_FILES_RECORDING_H
#define SERVER_FILES_RECORDING_H

#include "common/state/player.h"
#include "server/files/show.h"

#define RECORDING_MAGIC "\x89SCENECAST\r\n"

enum { RECORDING_VERSION = 1 };

typedef struct {
    char magic[sizeof RECORDING_MAGIC - 1];
    uint32_t version;
} recording_head_t;

/* Four letters each, so that a reader can find its place again after damage. */
typedef enum {
    CHUNK_SCENE = 0x454e4353,    /* "SCNE" */
    CHUNK_GEOMETRY = 0x4d4f4547, /* "GEOM" */
    CHUNK_PICTURE = 0x54434950,  /* "PICT" */
    CHUNK_BLOCK = 0x4b434c42,    /* "BLCK" */
    CHUNK_TIME = 0x454d4954,     /* "TIME": nothing has changed, and the recording goes on */
} chunk_kind_t;

typedef struct {
    uint32_t kind;
    uint32_t checksum; /* CRC-32 of everything after it, to the end of the chunk's bytes */
    uint32_t size;
    uint32_t span_ms; /* how long before its end it begins */
    uint64_t end_ms;  /* from the recording's beginning */
} chunk_head_t;

uint32_t chunk_checksum(const chunk_head_t *head, const void *bytes);
chunk_kind_t chunk_kind_of(const asset_t *asset);

typedef struct {
    buffer_t bytes;
    buffer_t assets;   /* asset_t * */
    buffer_t begins_s; /* double, for each block */
    buffer_t blocks;   /* recording.c's */
    double duration_s;
    size_t skipped; /* bytes that are torn or damaged */
} recording_t;

/* Whether a file begins as a recording does. */
bool recording_is_at(const char *path);

/* Free it whether or not these succeed. The second takes over the buffer's contents. One with no
 * blocks is sound, though it cannot be played. A message does not name the file. */
bool recording_open(recording_t *recording, const char *path, failure_t *err);
bool recording_parse(recording_t *recording, buffer_t *bytes, failure_t *err);
void recording_free(recording_t *recording);

/* Appends a block's JSON. Returns false if it is damaged. */
bool recording_expand(const recording_t *recording, size_t index, buffer_t *out);

/* It borrows the recording. */
reel_t recording_reel(const recording_t *recording);

/* The published show that a state names, or NULL if any of its files is lost. */
show_t *recording_show(const recording_t *recording, const present_t *present);

/* The one that it begins with. */
show_t *recording_first_show(const recording_t *recording, failure_t *err);

#endif
