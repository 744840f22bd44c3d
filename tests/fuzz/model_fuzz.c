/* A baked model: the importer's bundle, or a geometry file, which gets a sound bundle round it.
 * Either is then compiled into a scene, downloaded, decoded, posed and picked. */
#include "common/host/gzip.h"
#include "server/files/importer.h"
#include "server/files/model_scene.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

static void sow(void)
{
    buffer_t packed = {0};
    buffer_t geometry = {0};
    buffer_t bundle = {0};
    sample_geometry(&packed);
    FUZZ_CHECK(gzip_expand(packed.data, packed.size, 1 << 20, &geometry));
    fuzz_seed(geometry.data, geometry.size);

    sample_outline(&bundle);
    bundle_add(&bundle, BUNDLE_FULL, packed.data, packed.size);
    bundle_add(&bundle, BUNDLE_LIGHT, packed.data, packed.size);
    bundle_add(&bundle, BUNDLE_FULL, "picture", 7);
    bundle_add(&bundle, BUNDLE_DECLARES_UP, "", 0);
    bundle_add(&bundle, BUNDLE_WARNING, "odd", sizeof "odd");
    fuzz_seed(bundle.data, bundle.size);
    buffer_free(&packed);
    buffer_free(&geometry);
    buffer_free(&bundle);
}

/* In small steps, so that it stops and goes on at every kind of place. */
static bool decodes(const buffer_t *bytes)
{
    geometry_t geometry = {0};
    geometry_status_t status = GEOMETRY_PARTIAL;
    for (size_t calls = 0; status == GEOMETRY_PARTIAL; calls++) {
        FUZZ_CHECK(calls <= bytes->size);
        status = geometry_decode(&geometry, bytes, 3);
    }
    geometry_free(&geometry);
    return status == GEOMETRY_COMPLETE;
}

static void present(const buffer_t *bundle)
{
    imported_t *model = imported_unpack(IMPORT_MODEL, bundle);
    buffer_t text = {0};
    model_scene_write("pet.glb", model, bundle->size % 16 == 0, &text);
    show_t *show = sample_compile(text.data, text.size, model);
    if (show) {
        theatre_t theatre;
        theatre_open(&theatre, show);
        theatre_play_text(&theatre,
                          "p{'type':'select','step':'next'}\np{'type':'show','view':'tree'}");
        theatre_close(&theatre);
    }
    buffer_free(&text);
    imported_destroy(model);
}

static void run(buffer_t *input)
{
    if (!decodes(input)) {
        present(input);
        return;
    }
    buffer_t packed = {0};
    buffer_t bundle = {0};
    gzip_compress(input->data, input->size, 1, &packed);
    sample_outline(&bundle);
    bundle_add(&bundle, BUNDLE_FULL, packed.data, packed.size);
    present(&bundle);
    buffer_free(&packed);
    buffer_free(&bundle);
}

const fuzz_target_t fuzz_target = {sow, run};
