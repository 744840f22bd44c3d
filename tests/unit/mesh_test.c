#include "common/scene/mesh.h"

#include <cglm/cglm.h>

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static const struct {
    shape_t shape;
    double volume;
} solids[] = {
    {SHAPE_BOX, 1},
    {SHAPE_SPHERE, TAU / 12},
    {SHAPE_CONE, TAU / 24},
    {SHAPE_CYLINDER, TAU / 8},
    {SHAPE_TORUS, TAU * 0.375 * TAU / 128},
};

static mesh_t mesh;

static int set_up(void **unused)
{
    (void)unused;
    mesh = (mesh_t){0};
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    mesh_free(&mesh);
    return 0;
}

static void build_shape(shape_t shape, uint32_t steps)
{
    mesh_build(&mesh, &(look_t){.shape = shape, .steps = {steps, steps}, .thickness = 0.25F}, NULL,
               0);
}

static void build_plot(const char *source, uint32_t copy)
{
    scene_t *scene = fixture_scene(source);
    double values[CHANNEL_MAX];
    registers_t registers;
    fixture_values(scene, 0, values);
    registers_init(&registers, scene);
    registers_update(&registers, values);
    mesh_build(&mesh, &scene->looks[0], &registers, copy);
    registers_free(&registers);
    scene_destroy(scene);
}

static size_t corner_count(void)
{
    return BUFFER_COUNT(&mesh.triangles, uint32_t);
}

static vertex_t *corner(size_t index)
{
    return &BUFFER_ITEMS(&mesh.vertices, vertex_t)[BUFFER_ITEMS(&mesh.triangles, uint32_t)[index]];
}

/* The corner that follows, within the same triangle. */
static vertex_t *next_corner(size_t index)
{
    return corner(index - index % 3 + (index + 1) % 3);
}

static bool joins(size_t edge, vertex_t *from, vertex_t *to)
{
    return glm_vec3_distance2(corner(edge)->position, from->position) < 1e-12F &&
           glm_vec3_distance2(next_corner(edge)->position, to->position) < 1e-12F;
}

/* Twice the triangle's area, in the direction from which it is seen anticlockwise. */
static void facing(size_t first, vec3 out)
{
    vec3 sides[2];
    glm_vec3_sub(corner(first + 1)->position, corner(first)->position, sides[0]);
    glm_vec3_sub(corner(first + 2)->position, corner(first)->position, sides[1]);
    glm_vec3_cross(sides[0], sides[1], out);
}

static void assert_normals_agree_with_winding(void)
{
    assert_true(corner_count() > 0);
    for (size_t i = 0; i < corner_count(); i++) {
        vec3 direction;
        facing(i - i % 3, direction);
        assert_between(glm_vec3_dot(direction, corner(i)->normal), -1e-9, INFINITY);
    }
}

TEST(solids_have_no_gaps)
{
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        build_shape(solids[i].shape, solids[i].shape == SHAPE_BOX ? 2 : 5);
        assert_true(mesh.closed);
        for (size_t edge = 0; edge < corner_count(); edge++) {
            int balance = 0;
            for (size_t other = 0; other < corner_count(); other++)
                balance += joins(other, corner(edge), next_corner(edge)) -
                           joins(other, next_corner(edge), corner(edge));
            assert_int_equal(balance, 0);
        }
    }
}

TEST(solids_face_outward_and_have_their_volume)
{
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        build_shape(solids[i].shape, 48);
        double volume = 0;
        for (size_t first = 0; first < corner_count(); first += 3) {
            vec3 direction;
            facing(first, direction);
            volume += glm_vec3_dot(direction, corner(first)->position) / 6;
        }
        assert_near(volume, solids[i].volume, solids[i].volume / 100);
        assert_normals_agree_with_winding();
    }
}

TEST(solids_are_centred_and_one_across)
{
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        build_shape(solids[i].shape, 8);
        for (int axis = 0; axis < 3; axis++) {
            double half = solids[i].shape == SHAPE_TORUS && axis == 1 ? 0.125 : 0.5;
            assert_near(mesh.bounds[0][axis], -half, 1e-6);
            assert_near(mesh.bounds[1][axis], half, 1e-6);
        }
    }
}

TEST(a_plane_faces_up_and_a_grid_is_whole_lines)
{
    build_shape(SHAPE_PLANE, 1);
    assert_false(mesh.closed);
    assert_exactly(corner(0)->normal[1], 1);
    assert_normals_agree_with_winding();

    build_shape(SHAPE_GRID, 10);
    assert_int_equal(corner_count(), 0);
    assert_int_equal(BUFFER_COUNT(&mesh.lines, uint32_t), 2 * 22);
}

TEST(a_surface_has_a_hole_where_its_formula_has_no_value)
{
    build_plot("{'nodes': [{'shape': 'surface', 'u': [-1, 1], 'v': [0, 1], 'steps': [4, 3],"
               "            'point': ['u', 'sqrt(u)', 'v']}]}",
               0);
    assert_int_equal(corner_count(), 2 * 3 * 6);
    assert_exactly(mesh.bounds[0][0], 0);
    assert_normals_agree_with_winding();
}

TEST(each_copy_of_a_curve_has_its_own_points)
{
    build_plot("{'nodes': [{'shape': 'curve', 'repeat': 3, 'u': [0, 2], 'steps': 50,"
               "            'point': ['u', 'i*u', 0]}]}",
               2);
    assert_int_equal(BUFFER_COUNT(&mesh.lines, uint32_t), 2 * 50);
    assert_near(mesh.bounds[1][1], 4, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(solids_have_no_gaps),
        FIXTURE_TEST(solids_face_outward_and_have_their_volume),
        FIXTURE_TEST(solids_are_centred_and_one_across),
        FIXTURE_TEST(a_plane_faces_up_and_a_grid_is_whole_lines),
        FIXTURE_TEST(a_surface_has_a_hole_where_its_formula_has_no_value),
        FIXTURE_TEST(each_copy_of_a_curve_has_its_own_points),
    };
    return cmocka_run_group_tests_name("mesh", tests, NULL, NULL);
}
