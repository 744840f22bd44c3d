/* A viewer decodes whatever geometry it is sent, and poses it by whatever scene. The sanitizers are
 * this file's strictest assertions. */
#include <stdlib.h>
#include <string.h>

#include "common/host/gzip.h"
#include "common/scene/look_mesh.h"
#include "server/files/importer.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

enum { VERTICES = 4, MESHES = 3, PLANES_WITH_ALL = 3 + 3 + 2 + 4 + 4 + 4 };

static void put_number(buffer_t *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *BUFFER_PUSH(out, uint8_t) = (uint8_t)(number | 0x80);
    *BUFFER_PUSH(out, uint8_t) = (uint8_t)number;
}

/* Each plane's values are 0, `stride`, twice that, and so on. */
static void put_planes(buffer_t *out, int count, int32_t stride)
{
    for (int i = 0; i < count * VERTICES; i++)
        put_number(out, i % VERTICES == 0 ? 0 : (uint32_t)(2 * abs(stride) - (stride < 0)));
}

/* Written from the description in geometry.h: a quad with everything, a line, and points. */
static buffer_t make_geometry(void)
{
    const mesh_header_t headers[MESHES] = {
        {3, VERTICES, 6, HAS_NORMALS | HAS_UVS | HAS_COLORS | HAS_BONES, 1, 0.5F, 0.25F, 0},
        {2, VERTICES, 2, 0, 0, 1, 1, 0},
        {1, VERTICES, 0, 0, 0, 1, 1, 2},
    };
    buffer_t out = {0};
    buffer_append(&out, (uint32_t[]){GEOMETRY_MAGIC, MESHES}, 2 * sizeof(uint32_t));
    buffer_append(&out, headers, sizeof headers);
    put_planes(&out, PLANES_WITH_ALL, 1);
    put_number(&out, 2 * 512); /* the target's weight */
    put_planes(&out, 6, 2);
    buffer_append(&out, (uint8_t[]){0, 0, 0, 3, 1, 0}, 6);
    put_planes(&out, 3, -1000);
    buffer_append(&out, (uint8_t[]){0, 0}, 2);
    put_planes(&out, 3, 7);
    return out;
}

/* Decodes a copy that has no spare room, so that reading past its NUL is caught. */
static geometry_status_t decode(const char *data, size_t size, size_t budget, geometry_t *out)
{
    buffer_t bytes = {memory_copy(data, size), size, size + 1};
    geometry_status_t status = GEOMETRY_PARTIAL;
    for (size_t calls = 0; status == GEOMETRY_PARTIAL; calls++) {
        assert_true(calls <= size);
        status = geometry_decode(out, &bytes, budget);
    }
    buffer_free(&bytes);
    return status;
}

static void assert_sound(model_mesh_t *mesh)
{
    const buffer_t *indices = model_mesh_indices(mesh);
    for (size_t i = 0; i < BUFFER_COUNT(indices, uint32_t); i++)
        assert_true(BUFFER_ITEMS(indices, uint32_t)[i] <
                    BUFFER_COUNT(&mesh->mesh.vertices, vertex_t));
    assert_true(isfinite(mesh->mesh.point_size));
    plane_t plane;
    for (uint32_t number = 0; model_mesh_plane(mesh, number, &plane); number++) {
        for (size_t i = 0; plane.step > 0 && i < plane.count; i++)
            assert_true(isfinite(*(float *)(void *)(plane.first + i * plane.stride)));
    }
}

/* Mostly to values near a limit, which is where a check would be wrong. */
static void mutate(char *bytes, size_t size, dice_t *dice)
{
    char *at = bytes + dice_below(dice, size / 4) * 4;
    uint32_t word;
    memcpy(&word, at, sizeof word);
    const uint32_t choices[] = {
        0,          word + 1,   word - 1,   (uint32_t)dice_below(dice, 40),
        UINT32_MAX, 0x7f800000, 0x80000000, word ^ 1U << dice_below(dice, 32),
    };
    memcpy(at, &choices[dice_below(dice, COUNT_OF(choices))], sizeof word);
}

TEST(every_budget_gives_the_same_meshes)
{
    buffer_t bytes = make_geometry();
    for (size_t budget = 1; budget <= bytes.size; budget++) {
        geometry_t geometry = {0};
        assert_int_equal(decode(bytes.data, bytes.size, budget, &geometry), GEOMETRY_COMPLETE);
        const model_mesh_t *meshes = geometry.meshes;
        const vertex_t *last = &BUFFER_ITEMS(&meshes[0].mesh.vertices, vertex_t)[3];
        assert_exactly(last->position[2], 1.5);
        assert_exactly(last->normal[0], 0.75);
        assert_int_equal(last->color[3], 3);
        assert_exactly(BUFFER_ITEMS(&meshes[0].influences, influence_t)[2].bones[1], 2);
        assert_exactly(BUFFER_ITEMS(&meshes[0].weights, float)[0], 0.5);
        assert_exactly(BUFFER_ITEMS(&meshes[0].morphs, morph_t)[3].position[1], 3);
        assert_memory_equal(meshes[0].mesh.triangles.data, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 24);
        assert_memory_equal(meshes[1].mesh.lines.data, ((uint32_t[]){0, 1}), 8);
        assert_exactly(meshes[1].mesh.bounds[0][0], -3000);
        assert_true(meshes[2].mesh.points);
        assert_int_equal(BUFFER_ITEMS(&meshes[2].mesh.vertices, vertex_t)[0].color[0], 255);
        geometry_free(&geometry);
    }
    buffer_free(&bytes);
}

TEST(truncated_geometry_is_refused)
{
    buffer_t bytes = make_geometry();
    for (size_t i = 0; i < 2 * bytes.size; i++) {
        geometry_t geometry = {0};
        assert_int_equal(decode(bytes.data, i / 2, i % 2 ? 3 : SIZE_MAX, &geometry),
                         GEOMETRY_DAMAGED);
        geometry_free(&geometry);
    }
    buffer_free(&bytes);
}

/* ---- A scene with a skinned, morphed and animated model */

#define APPEND(model, tag, type, ...) \
    buffer_append(&(model)->outline[tag], (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define AT_REST               \
    {                         \
        {1, 0, 0}, {0, 1, 0}, \
        {                     \
            0, 0, 1           \
        }                     \
    }

static imported_t *make_model(void)
{
    imported_t *model = memory_alloc(1, sizeof *model);
    APPEND(model, BUNDLE_NODES, outline_node_t, {0, UINT32_MAX, {0, 0, 1, AT_REST}},
           {1, 0, {0, 1, 3, AT_REST}});
    APPEND(model, BUNDLE_PARTS, outline_part_t,
           {.mesh = 0, .deforms = true, .bone_count = 2, .color = {1, 1, 1, 1}},
           {.node = 1, .mesh = 1, .color = {1, 1, 1, 1}});
    APPEND(model, BUNDLE_BONES, bone_t, {0, AT_REST}, {1, AT_REST});
    APPEND(model, BUNDLE_TRACKS, track_t, {0, TRACK_WEIGHT, 1, 2}, {0, TRACK_TRANSLATION, 5, 2},
           {0, TRACK_ROTATION, 13, 1}, {0, TRACK_SCALE, 18, 1});
    APPEND(model, BUNDLE_NUMBERS, float, 4, 0, 4, 0, 1, 0, 4, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 1, 0, 1,
           1, 1);
    APPEND(model, BUNDLE_CLIPS, uint32_t, 1);
    buffer_append(&model->outline[BUNDLE_NAMES], "\0a", 3);

    buffer_t bytes = make_geometry();
    buffer_t packed = {0};
    gzip_compress(bytes.data, bytes.size, 1, &packed);
    buffer_free(&bytes);
    asset_t *asset = asset_create(&packed, true, GEOMETRY_EXTENSION);
    *BUFFER_PUSH(&model->assets, asset_pair_t) = (asset_pair_t){{asset, asset_retain(asset)}};
    return model;
}

static const imported_t *give_model(void *model, import_kind_t kind, const char *path,
                                    failure_t *err)
{
    (void)kind, (void)path, (void)err;
    return model;
}

static scene_t *make_scene(void)
{
    static const char text[] = "{\"nodes\": [{\"model\": \"a.glb\"}]}";
    compile_files_t files = {make_model(), give_model};
    compiled_t compiled = {0};
    failure_t err = {0};
    compile_scene("fixture", text, strlen(text), &files, &compiled, &err);
    assert_string_equal(err.message, "");
    scene_t *scene = scene_load(compiled.scene->bytes, compiled.scene->size);
    compiled_free(&compiled);
    imported_destroy(files.context);
    return scene;
}

/* Poses every piece two seconds in, as a viewer would. Returns how far the first reaches in x. */
static float show(const scene_t *scene, const geometry_t *geometry)
{
    double values[CHANNEL_MAX];
    fixture_values(scene, 2, values);
    pose_t pose;
    pose_init(&pose, scene);
    pose_update(&pose, values);
    mesh_scratch_t scratch = {0};
    float reach = NAN;
    for (uint32_t i = scene->look_count; i-- > 0;)
        reach = look_mesh(&scene->looks[i], 0, &pose, geometry, &scratch)->bounds[1][0];
    mesh_scratch_free(&scratch);
    pose_free(&pose);
    return reach;
}

TEST(damaged_geometry_is_refused_or_safe_to_show)
{
    enum { TRIALS = 20000 };
    scene_t *scene = make_scene();
    buffer_t whole = make_geometry();
    dice_t dice = {1};
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char *bytes = memory_copy(whole.data, whole.size);
        for (int i = 0; i <= trial % 3; i++)
            mutate(bytes, whole.size, &dice);
        geometry_t geometry = {0};
        if (decode(bytes, whole.size, 1 + dice_below(&dice, 50), &geometry) == GEOMETRY_COMPLETE) {
            for (uint32_t i = 0; i < geometry.mesh_count; i++)
                assert_sound(&geometry.meshes[i]);
            show(scene, &geometry);
            accepted++;
        }
        geometry_free(&geometry);
        free(bytes);
    }
    assert_in_range(accepted, TRIALS / 10, TRIALS * 9 / 10);
    buffer_free(&whole);
    scene_destroy(scene);
}

TEST(a_damaged_rig_is_refused_or_safe_to_show)
{
    enum { TRIALS = 20000 };
    scene_t *whole = make_scene();
    buffer_t bytes = make_geometry();
    geometry_t geometry = {0};
    geometry_decode(&geometry, &bytes, SIZE_MAX);
    /* Vertex 1 is at 0.5; half its morph adds 0.5, and its bone has moved by 4. */
    assert_near(show(whole, &geometry), 5, 1e-5);

    /* Every other trial is kept to the sections that only models have, which come last. */
    size_t first = (size_t)((const char *)whole->assets - (const char *)whole->bytes);
    dice_t dice = {1};
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        char *copy = memory_copy(whole->bytes, whole->size);
        size_t start = trial % 2 ? first : 0;
        for (int i = 0; i <= trial % 3; i++)
            mutate(copy + start, whole->size - start, &dice);
        scene_t *scene = scene_load(copy, whole->size);
        if (scene)
            show(scene, &geometry);
        accepted += scene != NULL;
        scene_destroy(scene);
        free(copy);
    }
    assert_in_range(accepted, TRIALS / 10, TRIALS * 9 / 10);
    geometry_free(&geometry);
    buffer_free(&bytes);
    scene_destroy(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_budget_gives_the_same_meshes),
        cmocka_unit_test(truncated_geometry_is_refused),
        cmocka_unit_test(damaged_geometry_is_refused_or_safe_to_show),
        cmocka_unit_test(a_damaged_rig_is_refused_or_safe_to_show),
    };
    return cmocka_run_group_tests_name("geometry", tests, NULL, NULL);
}
