#include "server/files/recording.h"

#include <fcntl.h>
#include <stddef.h>
#include <unistd.h>
#include <zlib.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "common/host/gzip.h"

#define MAX_FILE_BYTES ((size_t)4 << 30)
#define MAX_END_MS 1e12

enum {
    MAX_BLOCK_BYTES = 16 << 20, /* expanded */
    CHECKING_BUDGET = 4,        /* times the file's size, however many false starts it has */
};

typedef struct {
    size_t offset, size;
} block_t;

static const struct {
    chunk_kind_t kind;
    const char *extension;
} asset_kinds[] = {
    {CHUNK_SCENE, SCENE_EXTENSION},
    {CHUNK_GEOMETRY, GEOMETRY_EXTENSION},
    {CHUNK_PICTURE, PICTURE_EXTENSION},
};

uint32_t chunk_checksum(const chunk_head_t *head, const void *bytes)
{
    size_t skipped = offsetof(chunk_head_t, size);
    uLong sum = crc32_z(0, (const Bytef *)head + skipped, sizeof *head - skipped);
    return (uint32_t)(head->size ? crc32_z(sum, bytes, head->size) : sum);
}

chunk_kind_t chunk_kind_of(const asset_t *asset)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(asset_kinds) && !asset_is(asset->name, asset_kinds[i].extension))
        i++;
    return asset_kinds[i].kind;
}

static const char *extension_of(uint32_t kind)
{
    for (size_t i = 0; i < COUNT_OF(asset_kinds); i++) {
        if (asset_kinds[i].kind == kind)
            return asset_kinds[i].extension;
    }
    return NULL;
}

/* Even after a transfer as text, which changes the bytes on either side of the name. */
static bool has_our_name(const recording_head_t *head)
{
    return memmem((const char *)head + 1, sizeof *head - 1, "SCENECAST", 9) != NULL;
}

bool recording_is_at(const char *path)
{
    recording_head_t head = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool is_one = pread(fd, &head, sizeof head, 0) == sizeof head && has_our_name(&head);
    close(fd);
    return is_one;
}

static void take_chunk(recording_t *recording, const chunk_head_t *head, size_t offset)
{
    double end_s = (double)head->end_ms / 1000;
    if (extension_of(head->kind)) {
        buffer_t bytes = {0};
        buffer_append(&bytes, recording->bytes.data + offset, head->size);
        *BUFFER_PUSH(&recording->assets, asset_t *) =
            asset_create(&bytes, head->kind != CHUNK_PICTURE, extension_of(head->kind));
        return;
    }
    if (head->kind == CHUNK_BLOCK) {
        double begin_s = (double)(head->end_ms - head->span_ms) / 1000;
        *BUFFER_PUSH(&recording->begins_s, double) =
            begin_s > recording->duration_s ? begin_s : recording->duration_s;
        *BUFFER_PUSH(&recording->blocks, block_t) = (block_t){offset, head->size};
    }
    recording->duration_s = end_s > recording->duration_s ? end_s : recording->duration_s;
}

static void read_chunks(recording_t *recording)
{
    const buffer_t *bytes = &recording->bytes;
    size_t checked = 0;
    for (size_t at = sizeof(recording_head_t); at < bytes->size;) {
        chunk_head_t head = {0};
        size_t offset = at + sizeof head;
        if (offset <= bytes->size)
            memcpy(&head, bytes->data + at, sizeof head);
        bool likely =
            (head.kind == CHUNK_BLOCK || head.kind == CHUNK_TIME || extension_of(head.kind)) &&
            head.size <= bytes->size - offset && head.span_ms <= head.end_ms &&
            (double)head.end_ms <= MAX_END_MS && checked <= CHECKING_BUDGET * bytes->size;
        checked += likely ? head.size : 0;
        if (likely && head.checksum == chunk_checksum(&head, bytes->data + offset)) {
            take_chunk(recording, &head, offset);
            at = offset + head.size;
        } else {
            recording->skipped++;
            at++;
        }
    }
}

bool recording_parse(recording_t *recording, buffer_t *bytes, failure_t *err)
{
    recording_head_t head = {0};
    *recording = (recording_t){.bytes = *bytes};
    *bytes = (buffer_t){0};
    if (recording->bytes.size >= sizeof head)
        memcpy(&head, recording->bytes.data, sizeof head);
    if (memcmp(head.magic, RECORDING_MAGIC, sizeof head.magic) != 0)
        return fail(err,
                    has_our_name(&head)
                        ? "this recording was changed as if it were text; copy it again as it is"
                        : "this is not a recording; make one with --record");
    if (head.version != RECORDING_VERSION)
        return fail(err, "this recording needs a newer Scenecast; this one reads version %d",
                    RECORDING_VERSION);
    read_chunks(recording);
    return true;
}

bool recording_open(recording_t *recording, const char *path, failure_t *err)
{
    buffer_t bytes = {0};
    *recording = (recording_t){0};
    bool opened =
        file_read(path, MAX_FILE_BYTES, &bytes, err) && recording_parse(recording, &bytes, err);
    buffer_free(&bytes);
    return opened;
}

void recording_free(recording_t *recording)
{
    assets_release(&recording->assets);
    buffer_free(&recording->bytes);
    buffer_free(&recording->begins_s);
    buffer_free(&recording->blocks);
}

bool recording_expand(const recording_t *recording, size_t index, buffer_t *out)
{
    block_t block = BUFFER_ITEMS(&recording->blocks, block_t)[index];
    return gzip_expand(recording->bytes.data + block.offset, block.size,
                       out->size + MAX_BLOCK_BYTES, out);
}

static json_t *load_block(void *context, size_t index)
{
    buffer_t text = {0};
    json_t *block = recording_expand(context, index, &text) && utf8_is_valid(text.data, text.size)
                        ? json_parse(text.data, text.size, NULL)
                        : NULL;
    buffer_free(&text);
    return block;
}

reel_t recording_reel(const recording_t *recording)
{
    return (reel_t){BUFFER_ITEMS(&recording->begins_s, double),
                    BUFFER_COUNT(&recording->begins_s, double), recording->duration_s, load_block,
                    (void *)recording};
}

show_t *recording_show(const recording_t *recording, const present_t *present)
{
    show_t *show = show_from_asset(present->name, assets_find(&recording->assets, present->scene));
    if (show && show_take_assets(show, &recording->assets))
        return show;
    show_destroy(show);
    return NULL;
}

show_t *recording_first_show(const recording_t *recording, failure_t *err)
{
    if (recording->blocks.size == 0) {
        failure_set(err, "this recording is %s", recording->skipped ? "damaged" : "empty");
        return NULL;
    }
    show_t *show = NULL;
    present_t present = {0};
    char tried[PROTOCOL_ASSET_NAME] = "";
    for (size_t i = 0; !show && i < BUFFER_COUNT(&recording->blocks, block_t); i++) {
        json_t *block = load_block((void *)recording, i);
        present_receive(&present, json_get(block, "from"));
        show = strcmp(tried, present.scene) != 0 ? recording_show(recording, &present) : NULL;
        memcpy(tried, present.scene, sizeof tried);
        json_free(block);
    }
    present_free(&present);
    if (!show)
        failure_set(err, "this recording is damaged: none of its scenes can be read");
    return show;
}
