#include "tests/fuzz/spectator.h"

#include "common/host/gzip.h"
#include "common/scene/look_mesh.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"

static void host_connect(void *context)
{
    ((spectator_t *)context)->connecting = true;
}

static void host_disconnect(void *context)
{
    ((spectator_t *)context)->probing = false;
}

static void host_send(void *context, const char *text, size_t size)
{
    json_t *message = json_parse(text, size, NULL);
    FUZZ_CHECK(message);
    ((spectator_t *)context)->probing |= json_is_text(json_get(message, "type"), "ping");
    json_free(message);
}

static void host_fetch(void *context, const char *asset)
{
    FUZZ_CHECK(!strpbrk(asset, "/?#%") && strcmp(asset, "..") != 0); /* it becomes part of a URL */
    buffer_append(&((spectator_t *)context)->wanted, asset, strlen(asset) + 1);
}

static void host_forget(void *context, const char *asset)
{
    (void)context;
    (void)asset;
}

static void download(spectator_t *spectator, const char *name, double now_s)
{
    asset_t *asset = spectator->room ? NULL : sample_asset(name);
    if (spectator->room && room_find_asset(spectator->room, name, &asset, now_s) != ANSWER_YES)
        asset = NULL;
    buffer_t bytes = {0};
    if (asset &&
        (!asset->gzipped || gzip_expand(asset->bytes.data, asset->bytes.size, 1 << 24, &bytes)))
        viewer_fetched(spectator->viewer, name, bytes.data, bytes.size);
    else
        viewer_fetch_failed(spectator->viewer, name, now_s);
    buffer_free(&bytes);
}

static void serve(spectator_t *spectator, double now_s)
{
    if (spectator->connecting)
        viewer_opened(spectator->viewer, now_s);
    spectator->connecting = false;
    if (spectator->probing) {
        buffer_t text = {0};
        buffer_append_text(&text, "{\"type\":\"pong\",\"now\":");
        buffer_append_number(&text, now_s, 15);
        buffer_append_text(&text, "}");
        json_t *pong = fuzz_parse(text.data, text.size);
        spectator->probing = false;
        viewer_receive(spectator->viewer, pong, now_s);
        json_free(pong);
        buffer_free(&text);
    }
    buffer_t wanted = spectator->wanted;
    spectator->wanted = (buffer_t){0};
    for (size_t at = 0; at < wanted.size; at += strlen(wanted.data + at) + 1)
        download(spectator, wanted.data + at, now_s);
    buffer_free(&wanted);
}

/* A viewer that is always due would spin its shell's loop. */
static void settle(spectator_t *spectator, double now_s)
{
    for (int round = 0; viewer_tick(spectator->viewer, now_s) <= now_s || spectator->connecting ||
                        spectator->probing || spectator->wanted.size;
         round++) {
        FUZZ_CHECK(round < 100);
        serve(spectator, now_s);
    }
}

void spectator_init(spectator_t *spectator, const room_t *room, viewer_options_t options,
                    screen_t screen)
{
    host_t host = {spectator, host_connect, host_disconnect, host_send, host_fetch, host_forget};
    *spectator = (spectator_t){viewer_create(&host, &options), room};
    viewer_set_screen(spectator->viewer, screen);
    settle(spectator, 0);
}

void spectator_free(spectator_t *spectator)
{
    viewer_destroy(spectator->viewer);
    buffer_free(&spectator->wanted);
}

void spectator_hear(spectator_t *spectator, const json_t *message, double now_s)
{
    viewer_receive(spectator->viewer, message, now_s);
    settle(spectator, now_s);
}

/* The sanitizers check that it ends within its memory. */
static void read_text(const char *text)
{
    FUZZ_CHECK(strlen(text) < 1 << 24);
}

static void read_texts(viewer_t *viewer, double now_s)
{
    for (slot_t slot = 0; slot < SLOT_COUNT; slot++)
        read_text(viewer_text(viewer, slot, now_s));
    size_t count;
    const mark_t *marks = viewer_marks(viewer, now_s, &count);
    for (size_t i = 0; i < count; i++)
        read_text(marks[i].text ? marks[i].text : "");
    const sketch_t *sketch = viewer_lettering(viewer, now_s);
    for (size_t i = 0; sketch && i < BUFFER_COUNT(&sketch->letterings, lettering_t); i++)
        FUZZ_CHECK(BUFFER_ITEMS(&sketch->letterings, lettering_t)[i].text < sketch->strings.size);
    const card_t *card = viewer_card(viewer, now_s);
    int width = card ? card_qr_width(card) : 0;
    if (width > 0)
        card_qr_is_dark(card, width, width - 1, width - 1);
    read_text(viewer_describe(viewer));
}

static void check_indices(const buffer_t *indices, const mesh_t *mesh)
{
    for (size_t i = 0; i < BUFFER_COUNT(indices, uint32_t); i++)
        FUZZ_CHECK(BUFFER_ITEMS(indices, uint32_t)[i] < BUFFER_COUNT(&mesh->vertices, vertex_t));
}

static void read_meshes(const frame_t *frame)
{
    const scene_t *scene = frame->pose->scene;
    mesh_scratch_t scratch = {0};
    for (const look_t *look = scene->looks; look < scene->looks + scene->look_count; look++) {
        const geometry_t *geometry =
            look->shape == SHAPE_MODEL ? &frame->assets[look->piece.asset - 1]->geometry : NULL;
        const mesh_t *mesh =
            look_mesh(look, mesh_count(scene, look) - 1, frame->pose, geometry, &scratch);
        check_indices(&mesh->triangles, mesh);
        check_indices(&mesh->lines, mesh);
    }
    mesh_scratch_free(&scratch);
    for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        placement_t *placements = memory_alloc(scene->nodes[part->node].copies, sizeof *placements);
        pose_place(frame->pose, part, placements);
        free(placements);
    }
}

bool spectator_look(spectator_t *spectator, bool meshes, double now_s)
{
    settle(spectator, now_s);
    const frame_t *frame = viewer_frame(spectator->viewer, now_s);
    read_texts(spectator->viewer, now_s);
    if (frame && meshes)
        read_meshes(frame);
    return frame != NULL;
}

void spectator_fidget(spectator_t *spectator, double now_s)
{
    static const pointer_t events[] = {
        {POINTER_DOWN, 0, 0.5, 0.28}, {POINTER_UP, 0, 0.5, 0.28}, {POINTER_DOWN, 0, 0.5, 0.3},
        {POINTER_MOVE, 0, 0.7, 0.2},  {POINTER_UP, 0, 0.7, 0.2},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++)
        viewer_pointer(spectator->viewer, &events[i], now_s);
    viewer_input(spectator->viewer, &(input_t){INPUT_KEY, "ArrowUp", .down = true}, now_s);
    viewer_toggle_help(spectator->viewer);
    settle(spectator, now_s);
}
