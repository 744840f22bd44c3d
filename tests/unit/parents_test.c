#include "common/state/parents.h"

#include <stdio.h>

#include "common/base/json_writer.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

enum { A, B, C_0, C_1 };

static scene_t *scene;
static pose_t pose;
static parents_t parents;

static int set_up(void **unused)
{
    (void)unused;
    scene = fixture_scene("{'nodes': [{'name': 'a', 'children': [{'name': 'b'}]},"
                          "           {'name': 'c', 'repeat': 2}]}");
    pose_init(&pose, scene);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    parents_free(&parents);
    pose_free(&pose);
    scene_destroy(scene);
    return 0;
}

static void assert_tree_is_the_files(void)
{
    const uint32_t expected[] = {SCENE_NONE, A, SCENE_NONE, SCENE_NONE};
    assert_memory_equal(pose.parent, expected, sizeof expected);
}

TEST(the_last_move_of_a_node_counts)
{
    parents_put(&parents, "b", "c[0]");
    parents_put(&parents, "b", "c[1]");
    assert_true(parents_apply(&parents, &pose));
    assert_int_equal(pose.parent[B], C_1);
}

TEST(a_parent_and_its_child_can_change_places)
{
    parents_put(&parents, "a", "b");
    parents_put(&parents, "b", "");
    assert_true(parents_apply(&parents, &pose));
    assert_int_equal(pose.parent[A], B);
    assert_int_equal(pose.parent[B], SCENE_NONE);
}

TEST(a_cycle_leaves_the_files_tree)
{
    parents_put(&parents, "c[0]", "a");
    parents_put(&parents, "a", "b");
    assert_false(parents_apply(&parents, &pose));
    assert_tree_is_the_files();
}

TEST(an_unknown_name_leaves_the_files_tree)
{
    parents_put(&parents, "b", "c[2]");
    assert_false(parents_apply(&parents, &pose));
    assert_tree_is_the_files();
}

TEST(moves_survive_a_message)
{
    parents_put(&parents, "a", "c[0]");
    parents_put(&parents, "b", "");
    buffer_t message = {0};
    json_begin_message(&message, "state");
    parents_write(&parents, &message);
    json_end_object(&message);

    parents_t received = {0};
    json_t *json = fixture_parse(&message);
    parents_read(json, &received);
    assert_true(parents_equal(&received, &parents));
    parents_read(NULL, &received);
    assert_true(parents_equal(&received, &(parents_t){0}));
    json_free(json);
    parents_free(&received);
    buffer_free(&message);
}

TEST(names_and_their_number_are_limited)
{
    char name[SCENE_MAX_COPY_NAME + 1];
    snprintf(name, sizeof name, "%*s", SCENE_MAX_COPY_NAME, "");
    assert_false(parents_put(&parents, name, ""));
    assert_false(parents_put(&parents, "a", name));
    for (int i = 0; i <= PARENTS_MAX; i++) {
        snprintf(name, sizeof name, "n%d", i);
        assert_int_equal(parents_put(&parents, name, ""), i < PARENTS_MAX);
    }
    assert_true(parents_put(&parents, "n0", "n1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_last_move_of_a_node_counts),
        FIXTURE_TEST(a_parent_and_its_child_can_change_places),
        FIXTURE_TEST(a_cycle_leaves_the_files_tree),
        FIXTURE_TEST(an_unknown_name_leaves_the_files_tree),
        FIXTURE_TEST(moves_survive_a_message),
        FIXTURE_TEST(names_and_their_number_are_limited),
    };
    return cmocka_run_group_tests_name("parents", tests, NULL, NULL);
}
