#include "common/scene/pose.h"

#include <cglm/cglm.h>

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

#define CLOSE 1e-5

static scene_t *scene;
static pose_t pose;
static double values[CHANNEL_MAX];

static int set_up(void **unused)
{
    (void)unused;
    scene = NULL;
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    pose_free(&pose);
    scene_destroy(scene);
    return 0;
}

static void stage(const char *source, double time)
{
    scene = fixture_scene(source);
    fixture_values(scene, time, values);
    pose_init(&pose, scene);
    pose_update(&pose, values);
}

static void assert_at(const char *name, double x, double y, double z)
{
    uint32_t id = scene_find_id(scene, name);
    assert_int_not_equal(id, SCENE_NONE);
    assert_near(pose.world[id][3][0], x, CLOSE);
    assert_near(pose.world[id][3][1], y, CLOSE);
    assert_near(pose.world[id][3][2], z, CLOSE);
}

TEST(a_matrix_is_translate_rotate_scale_about_x_first)
{
    stage("{'params': {'a': 0, 'b': 0, 'c': 0}, 'nodes': ["
          " {'position': [1, 2, 3], 'rotation': ['a', 'b', 'c'], 'scale': [2, -1, 0.5]}]}",
          0);
    dice_t dice = {1};
    for (int trial = 0; trial < 500; trial++) {
        vec3 radians;
        for (int i = 0; i < 3; i++) {
            values[CHANNEL_FIRST_PARAM + i] = dice_between(&dice, -400, 400);
            radians[i] = (float)(values[CHANNEL_FIRST_PARAM + i] * TAU / 360);
        }
        pose_update(&pose, values);

        mat4 rotation;
        mat4 expected;
        glm_euler_zyx(radians, rotation);
        glm_translate_make(expected, (vec3){1, 2, 3});
        glm_mat4_mul(expected, rotation, expected);
        glm_scale(expected, (vec3){2, -1, 0.5F});
        for (int i = 0; i < 16; i++)
            assert_near(pose.world[0][i / 4][i % 4], expected[i / 4][i % 4], CLOSE);
    }
}

TEST(a_spin_is_as_exact_after_a_year)
{
    stage("{'nodes': [{'rotation': [0, '40*t', 0],"
          "            'children': [{'name': 'moon', 'position': [2, 0, 0]}]}]}",
          9 * 3504000 + 2.25);
    assert_at("moon", 0, 0, -2);
}

TEST(nested_repeats_have_their_own_indices_and_parents)
{
    stage("{'nodes': [{'name': 'row', 'repeat': 3, 'position': [0, 'i', 0], 'children': ["
          " {'name': 'bead', 'repeat': 40, 'position': ['j', 0, 'i*t']}]}]}",
          2);
    assert_int_equal(scene->id_count, 123);
    for (uint32_t copy = 0; copy < 120; copy++) {
        char name[SCENE_MAX_COPY_NAME];
        uint32_t row = copy / 40;
        scene_name_copy(scene, &scene->nodes[1], copy, name);
        assert_at(name, copy % 40, row, 2 * row);
    }
    assert_at("bead[2][39]", 39, 2, 4);
}

TEST(a_copy_has_exactly_one_name)
{
    static const char *const wrong[] = {
        "",      "n",     "n[",      "n[]", "n[01]",         "n[12]",
        "n[-1]", "n[1]x", "n[1][0]", "[1]", "n[4294967297]", "nn[1]",
    };
    stage("{'nodes': [{}, {'name': 'n', 'repeat': 12}]}", 0);
    assert_int_equal(scene_find_id(scene, "n[10]"), 11);
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(scene_find_id(scene, wrong[i]), SCENE_NONE);
}

TEST(a_moved_node_keeps_its_local_transform_even_under_a_later_node)
{
    stage("{'nodes': [{'name': 'a', 'position': [1, 0, 0],"
          "            'children': [{'name': 'b', 'position': [0, 1, 0]}]},"
          "           {'name': 'c', 'position': [0, 0, 1], 'scale': 2}]}",
          0);
    assert_true(pose_set_parent(&pose, 0, 2));
    assert_false(pose_set_parent(&pose, 2, 1));
    assert_false(pose_set_parent(&pose, 1, 1));
    pose_update(&pose, values);
    assert_at("b", 2, 2, 1);

    pose_reset_parents(&pose);
    pose_update(&pose, values);
    assert_at("b", 1, 1, 0);
}

TEST(what_is_hidden_or_not_finite_is_not_drawn)
{
    stage("{'nodes': [{'repeat': 3, 'visible': 'i != 1', 'children': ["
          " {'shape': 'box', 'position': ['1/(t - i)', 0, 0]}]}]}",
          2);
    placement_t placements[3];
    pose_place(&pose, &scene->parts[0], placements);
    assert_exactly(placements[0].color[3], 1);
    assert_exactly(placements[1].color[3], 0);
    assert_exactly(placements[2].color[3], 0);
}

TEST(a_rod_runs_from_end_to_end)
{
    static const double from[] = {1, 2, 3};
    static const double to[] = {1, 2, 7};
    stage("{'nodes': [{'shape': 'rod', 'from': [1, 2, 3], 'to': [1, 2, 7]}]}", 0);
    placement_t rod;
    pose_place(&pose, &scene->parts[0], &rod);
    for (int i = 0; i < 3; i++) {
        assert_near(rod.rows[i][3] - rod.rows[i][1] / 2, from[i], CLOSE);
        assert_near(rod.rows[i][3] + rod.rows[i][1] / 2, to[i], CLOSE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_matrix_is_translate_rotate_scale_about_x_first),
        FIXTURE_TEST(a_spin_is_as_exact_after_a_year),
        FIXTURE_TEST(nested_repeats_have_their_own_indices_and_parents),
        FIXTURE_TEST(a_copy_has_exactly_one_name),
        FIXTURE_TEST(a_moved_node_keeps_its_local_transform_even_under_a_later_node),
        FIXTURE_TEST(what_is_hidden_or_not_finite_is_not_drawn),
        FIXTURE_TEST(a_rod_runs_from_end_to_end),
    };
    return cmocka_run_group_tests_name("pose", tests, NULL, NULL);
}
