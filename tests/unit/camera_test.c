#include "common/scene/camera.h"

#include <cglm/cglm.h>

#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

#define CLOSE 1e-5
#define WITH_CAMERA(members) "{'nodes': [{'shape': 'box'}], 'camera': {" members "}}"

static camera_t camera_of(const char *source)
{
    scene_t *scene = fixture_scene(source);
    double values[CHANNEL_MAX];
    registers_t registers;
    fixture_values(scene, 0, values);
    registers_init(&registers, scene);
    registers_update(&registers, values);
    camera_t camera = camera_evaluate(&registers, values);
    registers_free(&registers);
    scene_destroy(scene);
    return camera;
}

/* The picture spans -1 to 1 both ways. */
static void assert_seen_at(const camera_t *camera, float aspect, vec3 point, double x, double y)
{
    mat4 view;
    mat4 projection;
    vec4 clip = {point[0], point[1], point[2], 1};
    camera_matrices(camera, aspect, view, projection);
    glm_mat4_mulv(view, clip, clip);
    glm_mat4_mulv(projection, clip, clip);
    assert_near(clip[0] / clip[3], x, CLOSE);
    assert_near(clip[1] / clip[3], y, CLOSE);
    assert_between(clip[2] / clip[3], -1, 1);
}

TEST(the_eye_orbits_the_target)
{
    camera_t camera =
        camera_of(WITH_CAMERA("'theta': 45, 'phi': 25, 'distance': 16, 'target': [0, 2, 0]"));
    assert_near(camera.eye[0], 10.25, 0.005);
    assert_near(camera.eye[1], 8.76, 0.005);
    assert_near(camera.eye[2], 10.25, 0.005);
    assert_seen_at(&camera, 1.5F, (vec3){0, 2, 0}, 0, 0);
}

TEST(the_axes_are_a_right_handed_frame_even_at_the_poles)
{
    for (int theta = 0; theta < 360; theta += 15) {
        for (int phi = 0; phi < 360; phi += 15) {
            camera_axes_t axes = camera_axes(theta, phi);
            double square = 0;
            for (int i = 0; i < 3; i++) {
                int j = (i + 1) % 3;
                int k = (i + 2) % 3;
                double cross = axes.right[j] * axes.up[k] - axes.right[k] * axes.up[j];
                assert_near(cross, axes.back[i], 1e-14);
                square += cross * cross;
            }
            assert_near(square, 1, 1e-14);
            assert_int_equal(axes.up[1]<0, phi> 90 && phi < 270);
        }
    }
}

TEST(the_picture_does_not_flip_over_a_pole)
{
    camera_axes_t before = camera_axes(30, 89.999);
    camera_axes_t after = camera_axes(30, 90.001);
    for (int i = 0; i < 3; i++) {
        assert_near(after.right[i], before.right[i], 1e-4);
        assert_near(after.up[i], before.up[i], 1e-4);
    }
}

TEST(fov_spans_the_shorter_side)
{
    camera_t camera = camera_of(WITH_CAMERA("'theta': 90, 'phi': 0, 'distance': 5, 'fov': 90"));
    assert_seen_at(&camera, 2, (vec3){5, 5, 0}, 0.5, 1);
    assert_seen_at(&camera, 0.5F, (vec3){5, 5, 0}, 1, 0.5);
}

TEST(an_orthographic_view_matches_the_perspective_one_at_the_target)
{
    camera_t camera = camera_of(WITH_CAMERA(
        "'theta': 90, 'phi': 0, 'distance': 5, 'fov': 90, 'projection': 'orthographic'"));
    assert_seen_at(&camera, 2, (vec3){5, 5, -3}, 0.5, 1);
    assert_seen_at(&camera, 0.5F, (vec3){5, 5, 7}, 1, 0.5);
}

TEST(angles_follow_from_an_eye_given_by_formula)
{
    camera_t camera = camera_of(WITH_CAMERA("'eye': [1, 't - 3', -3], 'target': [1, 0, 0]"));
    assert_near(camera.theta, 270, CLOSE);
    assert_near(camera.phi, 315, CLOSE);
    assert_near(camera.distance, sqrt(18), CLOSE);
    assert_near(camera.eye[1], -3, CLOSE);
}

TEST(an_eye_above_its_target_or_on_it_still_gives_a_picture)
{
    camera_t above = camera_of(WITH_CAMERA("'eye': [0, 't + 4', 0]"));
    camera_t on = camera_of(WITH_CAMERA("'eye': [0, 't', 0]"));
    assert_seen_at(&above, 1, GLM_VEC3_ZERO, 0, 0);
    assert_seen_at(&on, 1, GLM_VEC3_ZERO, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eye_orbits_the_target),
        cmocka_unit_test(the_axes_are_a_right_handed_frame_even_at_the_poles),
        cmocka_unit_test(the_picture_does_not_flip_over_a_pole),
        cmocka_unit_test(fov_spans_the_shorter_side),
        cmocka_unit_test(an_orthographic_view_matches_the_perspective_one_at_the_target),
        cmocka_unit_test(angles_follow_from_an_eye_given_by_formula),
        cmocka_unit_test(an_eye_above_its_target_or_on_it_still_gives_a_picture),
    };
    return cmocka_run_group_tests_name("camera", tests, NULL, NULL);
}
