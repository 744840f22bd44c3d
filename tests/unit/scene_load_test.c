/* A viewer loads whatever it is sent. The sanitizers are this file's strictest assertions. */
#include <stdlib.h>
#include <string.h>

#include "client/core/legend.h"
#include "common/scene/camera.h"
#include "common/scene/mesh.h"
#include "common/scene/pose.h"
#include "common/state/input.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

/* Small, with something in every section. */
static const char source[] =
    "{'title': 'All', 'params': {'a': {'value': 1, 'min': 0, 'max': 9, 'rate': 'b'}, 'b': 2},"
    " 'camera': {'eye': ['a', 2, 't'], 'target': [0, 0, 1]},"
    " 'nodes': [{'name': 'n', 'repeat': 2, 'position': ['i*a', 0, 0], 'children': ["
    "   {'name': 'm', 'repeat': 3, 'shape': 'box', 'colors': 'random', 'size': 'j + 1'},"
    "   {'shape': 'surface', 'steps': [2, 2], 'point': ['u', 'i*t', 'v']},"
    "   {'shape': 'curve', 'steps': 3, 'point': ['u', 'sin(u)', 0]}]}],"
    " 'keys': {'KeyA': {'hold': {'a': 1}, 'step': {'b': 'a'}}},"
    " 'drags': {'left': {'x': {'a': 2}}}}";

static void assert_indices_are_sound(const mesh_t *mesh, const buffer_t *indices)
{
    for (size_t i = 0; i < BUFFER_COUNT(indices, uint32_t); i++)
        assert_true(BUFFER_ITEMS(indices, uint32_t)[i] < BUFFER_COUNT(&mesh->vertices, vertex_t));
}

static void build_meshes(const pose_t *pose)
{
    const scene_t *scene = pose->scene;
    mesh_t mesh = {0};
    for (const look_t *look = scene->looks; look < scene->looks + scene->look_count; look++) {
        mesh_build(&mesh, look, &pose->registers, mesh_count(scene, look) - 1);
        assert_indices_are_sound(&mesh, &mesh.triangles);
        assert_indices_are_sound(&mesh, &mesh.lines);
    }
    mesh_free(&mesh);
}

static void place_parts(const pose_t *pose)
{
    const scene_t *scene = pose->scene;
    for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        const node_t *node = &scene->nodes[part->node];
        placement_t *placements = memory_alloc(node->copies, sizeof *placements);
        char name[SCENE_MAX_COPY_NAME];
        pose_place(pose, part, placements);
        assert_between(placements[node->copies - 1].color[3], 0, 1);
        scene_name_copy(scene, node, node->copies - 1, name);
        uint32_t id = scene_find_id(scene, name);
        assert_true(id == SCENE_NONE || id < scene->id_count);
        free(placements);
    }
}

/* Does with a scene all that a viewer would. */
static void exercise(const scene_t *scene)
{
    state_t state;
    hands_t hands = {0};
    double values[CHANNEL_MAX];
    state_init(&state, scene, 0);
    input_apply(&(input_t){.kind = INPUT_KEY, .name = "KeyA", .down = true}, scene, &state, &hands,
                1);
    input_apply(&(input_t){.kind = INPUT_DRAG, .dx = 0.1}, scene, &state, &hands, 1);
    state_evaluate(&state, scene, 2, values);

    pose_t pose;
    pose_init(&pose, scene);
    pose_update(&pose, values);
    camera_evaluate(&pose.registers, values);
    place_parts(&pose);
    build_meshes(&pose);
    pose_free(&pose);

    buffer_t text = {0};
    legend_write_help(scene, &text);
    legend_write_widgets(scene, &text);
    buffer_free(&text);
}

/* Mostly to values near a limit, which is where a check would be wrong. */
static void mutate(uint32_t *word, dice_t *dice)
{
    const uint32_t choices[] = {
        0,          *word + 1,  *word - 1,  (uint32_t)dice_below(dice, 40),
        UINT32_MAX, 0x7ff00000, 0x80000000, *word ^ 1U << dice_below(dice, 32),
    };
    *word = choices[dice_below(dice, COUNT_OF(choices))];
}

TEST(every_lesson_loads_from_its_published_bytes)
{
    for (const embedded_t *lesson = embedded_lessons; lesson->name; lesson++) {
        show_t *show = fixture_lesson(lesson->name);
        scene_t *scene = scene_load(show->scene->bytes, show->scene->size);
        assert_non_null(scene);
        exercise(scene);
        scene_destroy(scene);
        show_destroy(show);
    }
}

TEST(a_truncated_scene_is_refused)
{
    scene_t *whole = fixture_scene(source);
    for (size_t size = 0; size < whole->size; size++)
        assert_null(scene_load(whole->bytes, size));
    scene_destroy(whole);
}

TEST(a_damaged_scene_is_refused_or_safe_to_show)
{
    enum { TRIALS = 6000 };
    scene_t *whole = fixture_scene(source);
    dice_t dice = {1};
    int accepted = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        uint32_t *words = memory_copy(whole->bytes, whole->size);
        for (int i = 0; i <= trial % 3; i++)
            mutate(&words[dice_below(&dice, whole->size / sizeof *words)], &dice);
        scene_t *scene = scene_load(words, whole->size);
        free(words);
        if (scene)
            exercise(scene);
        accepted += scene != NULL;
        scene_destroy(scene);
    }
    assert_in_range(accepted, TRIALS / 10, TRIALS * 9 / 10);
    scene_destroy(whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lesson_loads_from_its_published_bytes),
        cmocka_unit_test(a_truncated_scene_is_refused),
        cmocka_unit_test(a_damaged_scene_is_refused_or_safe_to_show),
    };
    return cmocka_run_group_tests_name("scene_load", tests, NULL, NULL);
}
