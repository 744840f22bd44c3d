/* A compiled scene, as a viewer fetches it and as a recording holds it. What loads is presented. */
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/theatre.h"

static void seed_show(show_t *show)
{
    fuzz_seed(show->scene->bytes, show->scene->size);
    show_destroy(show);
}

static void sow(void)
{
    seed_show(sample_show(NULL));
    for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++)
        seed_show(sample_compile(lesson->bytes, lesson->size, NULL));
}

static void run(buffer_t *input)
{
    scene_t *scene = scene_load(input->data, input->size);
    if (!scene || !sample_is_light(scene)) {
        scene_destroy(scene);
        return;
    }
    show_t *show = memory_alloc(1, sizeof *show);
    show->scene = show->compiled.scene = scene;
    show_publish(show);
    for (uint32_t i = 0; i < scene_file_count(scene); i++) {
        asset_t *asset = sample_asset(scene_file_name(scene, i));
        if (asset)
            *BUFFER_PUSH(&show->assets, asset_t *) = asset_retain(asset);
    }
    theatre_t theatre;
    theatre_open(&theatre, show);
    theatre_tour(&theatre);
    theatre_close(&theatre);
}

const fuzz_target_t fuzz_target = {sow, run};
