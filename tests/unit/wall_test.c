/* Tiles: their settings, their parts of the picture, and whether they keep in step. */
#include "client/core/wall.h"

#include <string.h>

#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

static device_t *add_tile(hall_t *hall, const char *tile, const char *key, double delay_s)
{
    viewer_options_t options = {.key = key, .display = true};
    assert_null(wall_parse(tile, NULL, NULL, &options.wall));
    return hall_add_viewer(hall, options, delay_s, 0.001);
}

static double clock_error(const device_t *tile)
{
    return viewer_server_time(tile->viewer, screen_time(tile)) - hall_server_time(tile->hall);
}

/* When the tile's own estimate of the server's clock reads so. */
static camera_t camera_at(const device_t *tile, double server_s)
{
    double local_s = screen_time(tile);
    local_s += server_s - viewer_server_time(tile->viewer, local_s);
    return viewer_frame(tile->viewer, local_s)->panes[0].camera;
}

TEST(settings_are_read_as_people_type_them)
{
    wall_t wall;
    assert_null(wall_parse("3X2: 2, 1", "2,5 %", "45.5", &wall));
    assert_true(wall.columns == 3 && wall.rows == 2 && wall.column == 2 && wall.row == 1);
    assert_near(wall.bezel, 0.025, 1e-12);
    assert_near(wall.yaw, 45.5, 1e-12);
    assert_null(wall_parse(NULL, NULL, NULL, &wall));
    assert_int_equal(wall.columns, 0);
}

TEST(a_wrong_setting_is_named)
{
    static const char *const cases[][4] = {
        {"tile", ""},
        {"tile", "2x2"},
        {"tile", "2x2:2,0"},
        {"tile", "2x2:0,2"},
        {"tile", "0x0:0,0"},
        {"tile", "33x1:0,0"},
        {"tile", "2x2:-1,0"},
        {"tile", "2x2:0,0,0"},
        {"tile", "99999999999999999999x1:0,0"},
        {"bezel", NULL, "2"},
        {"bezel", "1x1:0,0", "51"},
        {"bezel", "1x1:0,0", "12mm"},
        {"yaw", NULL, NULL, "30"},
        {"yaw", "1x1:0,0", NULL, "-30"},
        {"yaw", "1x1:0,0", NULL, "121"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wall_t wall;
        const char *problem = wall_parse(cases[i][1], cases[i][2], cases[i][3], &wall);
        assert_non_null(problem);
        assert_ptr_equal(strstr(problem, cases[i][0]), problem);
    }
}

TEST(bezels_hide_part_of_the_picture)
{
    screen_t picture = wall_picture(&(wall_t){3, 2, 2, 1, 0.05}, (screen_t){1920, 1080}, "");
    assert_exactly(picture.width, 3 * 1920 + 2 * 96);
    assert_exactly(picture.height, 2 * 1080 + 96);
    assert_exactly(picture.window.x, 2 * (1920 + 96));
    assert_exactly(picture.window.y, 1080 + 96);
}

/* How far to the right of the camera's axis a column of the picture looks, in degrees. */
static double bearing(wall_t wall, screen_t own, double x)
{
    pane_t pane = {0};
    wall_turn(&wall, wall_picture(&wall, own, ""), &pane);
    double across = (x - pane.fit.x - pane.fit.width / 2) / (area_shorter_side(pane.fit) / 2);
    return pane.camera.yaw + atan(across * tan(pane.camera.fov * TAU / 720)) * 360 / TAU;
}

TEST(a_panoramas_screens_meet_in_the_middle_of_the_bezel)
{
    const screen_t shapes[] = {{1000, 500}, {1000, 1800}};
    for (int i = 0; i < 8; i++) {
        wall_t left = {3, 1 + i % 2, 0, 0, i & 2 ? 0.04 : 0, 50};
        wall_t middle = left;
        middle.column = 1;
        double seam = 1000 * (1 + left.bezel / 2);
        assert_near(bearing(left, shapes[i / 4], seam), -25, 1e-4);
        assert_near(bearing(middle, shapes[i / 4], seam), -25, 1e-4);
    }
}

TEST(tiles_agree_during_a_drag_though_one_is_farther_away)
{
    hall_t *hall = hall_create(fixture_lesson("table"), 1);
    device_t *near = add_tile(hall, "2x1:0,0", NULL, 0.0005);
    device_t *far = add_tile(hall, "2x1:1,0", NULL, 0.0105);
    device_t *presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.004, 0.008);
    hall_run(hall, 3);

    double least_theta = INFINITY;
    double most_theta = -INFINITY;
    for (int frame = 0; frame < 600; frame++) {
        double turn = frame / 130.0;
        /* Strokes of two seconds, with rests between them. */
        pointer_phase_t phase = frame % 150 == 0     ? POINTER_DOWN
                                : frame % 150 == 120 ? POINTER_UP
                                                     : POINTER_MOVE;
        screen_touch(presenter, phase, 0.5 + 0.05 * maths_sine(turn),
                     0.3 + 0.02 * maths_cosine(turn));
        hall_run(hall, frame % 3 ? 0.017 : 0.016);

        camera_t a = camera_at(near, hall_server_time(hall));
        camera_t b = camera_at(far, hall_server_time(hall));
        for (int i = 0; i < 3; i++)
            assert_near(a.eye[i], b.eye[i], 1e-6);
        assert_near(clock_error(near), clock_error(far), 0.001);
        least_theta = maths_min(least_theta, a.theta);
        most_theta = maths_max(most_theta, a.theta);
    }
    assert_true(most_theta - least_theta > 20);
    hall_destroy(hall);
}

TEST(a_tile_with_the_key_does_not_run_ahead_of_the_others)
{
    hall_t *hall = hall_create(fixture_lesson("table"), 2);
    device_t *keyed = add_tile(hall, "2x1:0,0", HALL_KEY, 0.001);
    device_t *other = add_tile(hall, "2x1:1,0", NULL, 0.001);
    hall_run(hall, 3);
    for (int frame = 0; frame < 30; frame++) {
        screen_touch(keyed, frame ? POINTER_MOVE : POINTER_DOWN, 0.2 + 0.01 * frame, 0.3);
        hall_run(hall, 0.016);
        assert_near(camera_at(keyed, hall_server_time(hall)).theta,
                    camera_at(other, hall_server_time(hall)).theta, 1e-6);
    }
    hall_destroy(hall);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_read_as_people_type_them),
        cmocka_unit_test(a_wrong_setting_is_named),
        cmocka_unit_test(bezels_hide_part_of_the_picture),
        cmocka_unit_test(a_panoramas_screens_meet_in_the_middle_of_the_bezel),
        cmocka_unit_test(tiles_agree_during_a_drag_though_one_is_farther_away),
        cmocka_unit_test(a_tile_with_the_key_does_not_run_ahead_of_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
