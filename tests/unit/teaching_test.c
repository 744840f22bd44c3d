/* What the teaching views show is true. legibility_test.c checks that it can be read. */
#include <cglm/cglm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/core/teach/words.h"
#include "common/state/views.h"
#include "tests/unit/fixture.h"
#include "tests/unit/reading.h"

#define TRAIL_COLOR 0x6fe3e1ffU

#define SCENE                                                                                  \
    "{'params': {'r': {'value': 2, 'min': 1, 'max': 50},"                                      \
    "            'spin': {'value': 0, 'min': 0, 'max': 360, 'wrap': true, 'rate': 30}},"       \
    " 'camera': {'theta': 70, 'phi': 30, 'distance': 14, 'target': [0, 1, 0]},"                \
    " 'nodes': ["                                                                              \
    "  {'name': 'hub', 'position': [0, 1, 0], 'rotation': [0, 'spin', 0], 'children': ["       \
    "   {'name': 'arm', 'position': ['r', 0, 0], 'rotation': [10, 20, '40*t'],"                \
    "    'scale': [1, 2, 0.5], 'children': [{'children': ["                                    \
    "     {'name': 'bead', 'repeat': 3, 'shape': 'box', 'position': ['i', 'sin(t + i)', 0]}"   \
    "   ]}]}]},"                                                                               \
    "  {'name': 'moon', 'shape': 'sphere', 'position': ['r*cos(t)', 0, 'r*sin(t)']},"          \
    "  {'name': 'post', 'position': [2, 0, 0], 'rotation': [0, 0, 90], 'scale': [3, 1, 1]},"   \
    "  {'name': 'mirror', 'position': [1, 2, 3], 'rotation': [0, 30, 0], 'scale': [1, -2, 1]}" \
    " ],"                                                                                      \
    " 'keys': {'ArrowUp': {'hold': {'r': 1}}, 'ArrowDown': {'hold': {'r': -1}}}}"

static hall_t *hall;
static device_t *wall;

#define COMMAND(...)                                    \
    do {                                                \
        char message[256];                              \
        snprintf(message, sizeof message, __VA_ARGS__); \
        assert_true(hall_command(hall, message));       \
    } while (0)

#define SELECT(name) COMMAND("{'type': 'select', 'node': '%s'}", name)
#define SHOW(view) COMMAND("{'type': 'show', 'view': '%s', 'on': true}", view)
#define SCRUB(time) COMMAND("{'type': 'clock', 'time': %.17g, 'paused': true}", (double)(time))
#define SET(name, value) \
    COMMAND("{'type': 'set', 'name': '%s', 'value': %g}", name, (double)(value))

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(SCENE), 1);
    SCRUB(0);
    SET("spin", 0);
    wall = reading_join(hall, WALL);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

/* Once the news has come, and its marks have gone. */
static const frame_t *look(device_t *device)
{
    hall_run(hall, 0.45);
    return screen_frame(device);
}

static void assert_shows(const frame_t *frame, const char *words)
{
    if (!strstr(reading_all(frame), words))
        assert_string_equal(reading_all(frame), words);
}

static void reported(const char *name, mat4 out)
{
    json_t *report = hall_report(hall);
    const json_t *entry = json_first(json_get(json_get(report, "matrices"), name));
    for (int i = 0; i < 16; i++, entry = json_next(entry))
        out[i / 4][i % 4] = (float)json_number(entry);
    json_free(report);
}

static void assert_same_matrix(mat4 a, mat4 b)
{
    for (int i = 0; i < 16; i++)
        assert_near(a[i / 4][i % 4], b[i / 4][i % 4], 1e-4 * (1 + fabsf(b[i / 4][i % 4])));
}

/* Its entries follow its label, row by row. */
static size_t first_entry(const frame_t *frame, const char *label)
{
    assert_non_null(reading_find(frame, label));
    return (size_t)(reading_find(frame, label) - reading_at(frame, 0)) + 1;
}

static double half_of_last_digit(const char *text)
{
    const char *point = strchr(text, '.');
    const char *exponent = strchr(text, 'e');
    return 0.501 * pow(10, exponent ? strtod(exponent + 1, NULL)
                           : point  ? -(double)strlen(point + 1)
                                    : 0);
}

static void assert_as_reported(const frame_t *frame, const char *label, const char *name)
{
    mat4 expected;
    reported(name, expected);
    size_t first = first_entry(frame, label);
    for (size_t i = 0; i < 16; i++) {
        const char *text = reading_text(frame, first + i);
        area_t box = reading_at(frame, first + i)->box;
        area_t top = reading_at(frame, first + i % 4)->box;
        assert_near(strtod(text, NULL), expected[i % 4][i / 4], half_of_last_digit(text));
        assert_int_equal(reading_at(frame, first + i)->color, axis_colors[i % 4]);
        assert_near(box.x + box.width, top.x + top.width, 0.01);
    }
}

static void assert_node_as_reported(const frame_t *frame)
{
    assert_as_reported(frame, "parent", "parent");
    assert_as_reported(frame, "× local", "local");
    assert_as_reported(frame, "= world", "world");
    mat4 parent;
    mat4 local;
    mat4 world;
    mat4 product;
    reported("parent", parent);
    reported("local", local);
    reported("world", world);
    glm_mat4_mul(parent, local, product);
    assert_same_matrix(product, world);
    assert_same_matrix(frame->pose->world[frame->pose->highlight], world);
}

/* Row by row, '#' for an entry that is marked. */
static const char *marks_of(const frame_t *frame, const char *label)
{
    static char marks[20] = "....|....|....|....";
    for (size_t i = 0; i < 16; i++) {
        const lettering_t *entry = reading_at(frame, first_entry(frame, label) + i);
        marks[i + i / 4] = reading_ground(frame, entry) == COLOR_MARKED_PLATE ? '#' : '.';
    }
    return marks;
}

TEST(the_matrices_are_the_reported_ones_whatever_is_done_to_a_node)
{
    static const char *const names[] = {"hub", "arm", "bead[0]", "bead[2]", "moon", "mirror"};
    static const char *const parents[] = {"'hub'", "'post'", "'bead[1]'", "null"};
    dice_t dice = {6};
    device_t *phone = reading_join(hall, PHONE);
    SHOW("matrices");
    for (int round = 0; round < 40; round++) {
        SCRUB(dice_between(&dice, -20, 500));
        SET("r", dice_between(&dice, 1, 50));
        SELECT(names[dice_below(&dice, COUNT_OF(names))]);
        size_t deed = dice_below(&dice, 5);
        if (deed == 0)
            COMMAND("{'type': 'freeze'}");
        if (deed == 1)
            COMMAND("{'type': 'parent', 'node': 'moon', 'to': %s}", parents[round % 4]);
        if (deed == 2) {
            COMMAND("{'type': 'build', 'steps': %d, 'order': 'next'}", round % 3);
            hall_run(hall, 2);
        }
        assert_node_as_reported(look(wall));
        assert_node_as_reported(screen_frame(phone));
    }
}

TEST(the_cameras_matrices_are_the_reported_ones_on_every_shape_of_screen)
{
    dice_t dice = {7};
    device_t *phone = reading_join(hall, PHONE);
    SHOW("camera");
    for (int round = 0; round < 16; round++) {
        SET("camera.theta", dice_between(&dice, 0, 360));
        SET("camera.phi", dice_between(&dice, 0, 360));
        SET("camera.distance", dice_between(&dice, 3, 60));
        SET("camera.fov", dice_between(&dice, 10, 150));
        COMMAND("{'type': 'set', 'name': 'camera.projection', 'value': '%s'}",
                round % 2 ? "orthographic" : "perspective");
        COMMAND("{'type': 'show', 'view': 'frustum', 'on': %s}", round & 4 ? "true" : "false");
        if (round == 8) { /* a look around changes none of the numbers */
            screen_touch(phone, POINTER_DOWN, 0.2, 0.5);
            screen_touch(phone, POINTER_MOVE, 0.6, 0.5);
            screen_touch(phone, POINTER_UP, 0.6, 0.5);
            assert_true(viewer_is_roaming(phone->viewer));
        }
        hall_run(hall, 1);
        for (int i = 0; i < 2; i++) {
            const frame_t *frame = look(i ? phone : wall);
            assert_as_reported(frame, "view", "view");
            assert_as_reported(frame, "projection", "projection");
        }
    }
}

TEST(a_number_fits_its_columns_and_is_right_to_its_last_digit)
{
    dice_t dice = {8};
    for (int round = 0; round < 5000; round++) {
        double value = (round % 2 ? -1 : 1) * pow(10, dice_between(&dice, -12, 30));
        words_t words = words_entry(value, round & 2 ? fabs(value) : 1);
        assert_in_range(strlen(words.text), 1, NUMBER_COLUMNS);
        assert_near(strtod(words.text, NULL), value, half_of_last_digit(words.text));
    }
    assert_string_equal(words_entry(-0.001, 1).text, "0.00");
    assert_string_equal(words_entry(NAN, 1).text, "?");
}

TEST(only_the_entries_that_change_are_marked)
{
    SHOW("matrices");
    SELECT("hub");
    const frame_t *frame = look(wall);
    assert_string_equal(marks_of(frame, "parent"), "....|....|....|....");
    assert_string_equal(marks_of(frame, "× local"), "#.#.|....|#.#.|....");
    SELECT("moon");
    assert_string_equal(marks_of(look(wall), "= world"), "...#|....|...#|....");
    COMMAND("{'type': 'freeze'}");
    assert_string_equal(marks_of(look(wall), "= world"), "....|....|....|....");
}

TEST(formulas_have_their_present_numbers)
{
    SHOW("matrices");
    SELECT("moon");
    SCRUB(1);
    assert_shows(look(wall), " x = r 2.00 · cos ( t 1.00 ) = 1.08 ");
    SELECT("bead[2]");
    assert_shows(look(wall), " x = i 2.00 y = sin ( t 1.00 + i 2.00 ) = 0.14 ");
}

TEST(a_formula_wraps_at_its_spaces)
{
    hall_reload(hall, fixture_show("{'nodes': [{'name': 'a', 'position':"
                                   " ['sin(2*t) + cos(3*t) + sin(5*t) + cos(7*t)', 0, 0]}]}"));
    SHOW("matrices");
    SELECT("a");
    const frame_t *frame = look(reading_join(hall, PHONE));
    int breaks = 0;
    for (size_t i = first_entry(frame, "= world") + 17; i < reading_count(frame); i++) {
        if (reading_at(frame, i)->box.y > reading_at(frame, i - 1)->box.y + 1) {
            assert_non_null(strstr("sin cos + =", reading_text(frame, i)));
            breaks++;
        }
    }
    assert_in_range(breaks, 1, 3);
}

TEST(the_layout_holds_still_while_the_numbers_change)
{
    SHOW("matrices");
    SELECT("hub");
    device_t *phone = reading_join(hall, PHONE);
    area_t box = reading_find(look(phone), "rot y")->box;
    for (int spin = 9; spin < 360; spin *= 3) {
        SET("spin", spin);
        assert_memory_equal(&reading_find(look(phone), "rot y")->box, &box, sizeof box);
    }
}

TEST(the_tree_shows_the_branch_and_lights_the_subtree)
{
    SHOW("tree");
    SELECT("arm");
    const frame_t *frame = look(wall);
    assert_shows(frame, " scene +3 hub arm bead[0] bead[1] bead[2] ");
    assert_int_equal(reading_ground(frame, reading_find(frame, "arm")), COLOR_LIVE);
    assert_int_equal(reading_find(frame, "bead[1]")->color, COLOR_LIVE);
    assert_int_equal(reading_find(frame, "hub")->color, COLOR_QUIET);
    COMMAND("{'type': 'parent', 'node': 'moon', 'to': 'arm'}");
    COMMAND("{'type': 'freeze'}");
    assert_shows(look(wall), " scene +2 hub arm frozen bead[0] bead[1] bead[2] moon ");
}

TEST(a_frozen_node_keeps_its_own_matrix_and_inherits_the_rest)
{
    mat4 before;
    mat4 local;
    SHOW("matrices");
    SELECT("arm");
    SCRUB(1);
    reported("local", before);
    COMMAND("{'type': 'freeze'}");
    SCRUB(3);
    reported("local", local);
    assert_same_matrix(local, before);
    const frame_t *frame = look(reading_join(hall, PHONE));
    assert_node_as_reported(frame);
    assert_string_equal(marks_of(frame, "× local"), "....|....|....|....");
    assert_string_equal(marks_of(frame, "parent"), "#.#.|....|#.#.|....");

    COMMAND("{'type': 'freeze'}");
    reported("local", local);
    assert_true(glm_vec3_distance(local[0], before[0]) > 0.5);
    assert_node_as_reported(look(wall));
}

TEST(a_build_up_multiplies_its_factors_one_at_a_time_in_any_order)
{
    mat4 factors[FACTOR_COUNT];
    glm_scale_make(factors[FACTOR_SCALE], (vec3){1, -2, 1});
    glm_rotate_make(factors[FACTOR_ROTATE], glm_rad(30), GLM_YUP);
    glm_translate_make(factors[FACTOR_TRANSLATE], (vec3){1, 2, 3});
    SHOW("matrices");
    SELECT("mirror");
    for (int i = 0; i < ORDER_COUNT; i++) {
        const uint8_t *order = factor_orders[i];
        mat4 expected = GLM_MAT4_IDENTITY_INIT;
        COMMAND("{'type': 'build', 'order': ['%s', '%s', '%s']}", factor_names[order[0]],
                factor_names[order[1]], factor_names[order[2]]);
        for (int step = 0; step <= FACTOR_COUNT; step++) {
            mat4 local;
            reported("local", local);
            assert_same_matrix(local, expected);
            if (step < FACTOR_COUNT)
                glm_mat4_mul(factors[order[step]], expected, expected);
            hall_run(hall, 1);
        }
        char product[32];
        snprintf(product, sizeof product, "local = %c × %c × %c", "SRT"[order[2]], "SRT"[order[1]],
                 "SRT"[order[0]]);
        assert_shows(screen_frame(wall), product);
        assert_node_as_reported(screen_frame(wall));
    }
}

TEST(a_build_up_never_jumps_and_shows_where_the_real_order_ends)
{
    SELECT("post");
    COMMAND("{'type': 'build', 'order': ['translate', 'rotate', 'scale']}");
    const frame_t *frame = look(wall);
    float *origin = frame->pose->world[frame->pose->highlight][3];
    area_t fit = frame->panes[0].fit;
    for (int i = 0; i < 150; i++) {
        vec3 last = {origin[0], origin[1], origin[2]};
        hall_run(hall, 0.02);
        screen_frame(wall);
        assert_between(glm_vec3_distance(origin, last), 0, 0.15);
        assert_near(frame->panes[0].fit.width, fit.width, 0.01);
    }
    assert_near(glm_vec3_distance(origin, (vec3){0, 2, 0}), 0, 1e-5);
    assert_shows(frame, " real order ");
}

TEST(a_paused_build_up_marks_what_the_present_factor_changes)
{
    SHOW("matrices");
    SELECT("moon");
    SCRUB(1);
    COMMAND("{'type': 'build'}");
    hall_run(hall, 1);
    assert_string_equal(marks_of(look(wall), "× local"), "....|....|....|....");
    hall_run(hall, 0.6);
    assert_string_equal(marks_of(look(wall), "× local"), "...#|....|...#|....");
    hall_run(hall, 1);
    assert_string_equal(marks_of(look(wall), "× local"), "....|....|....|....");
}

/* Works back from the inside pane's own matrices, and looks for each corner in the outside one. */
static void assert_frustum_fits(const frame_t *frame)
{
    const pane_t *inside = &frame->panes[1];
    mat4 view;
    mat4 projection;
    mat4 inverse;
    assert_int_equal(frame->pane_count, 2);
    camera_matrices(&inside->camera, (float)area_aspect(inside->fit), view, projection);
    glm_mat4_mul(projection, view, inverse);
    glm_mat4_inv(inverse, inverse);
    for (int i = 0; i < 8; i++) {
        vec4 at;
        glm_mat4_mulv(inverse, (vec4){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1, 1}, at);
        const double corner[3] = {at[0] / at[3], at[1] / at[3], at[2] / at[3]};
        dot_t seen = reading_project(&frame->panes[0], corner);
        assert_between(reading_distance(frame, seen, COLOR_ACCENT), 0, 0.1);
        assert_true(area_holds(frame->panes[0].clip, seen.x, seen.y));
    }
}

TEST(the_frustums_corners_are_the_pictures_in_both_projections_and_between)
{
    dice_t dice = {9};
    device_t *phone = reading_join(hall, PHONE);
    SHOW("frustum");
    for (int round = 0; round < 12; round++) {
        SET("camera.theta", dice_between(&dice, 0, 360));
        SET("camera.phi", dice_between(&dice, 0, 360));
        SET("camera.distance", dice_between(&dice, 3, 60));
        SET("camera.fov", dice_between(&dice, 10, 150));
        COMMAND("{'type': 'set', 'name': 'camera.projection', 'value': '%s'}",
                round % 2 ? "perspective" : "orthographic");
        assert_between(look(wall)->panes[1].camera.orthographic, 0.1, 0.9);
        for (int i = 0; i < 3; i++) {
            assert_frustum_fits(screen_frame(wall));
            assert_frustum_fits(screen_frame(phone));
            hall_run(hall, 0.4);
        }
        assert_exactly(screen_frame(wall)->panes[1].camera.orthographic, round % 2 == 0);
    }
}

TEST(the_outside_view_names_its_parts)
{
    static const char *const labels[] = {"eye", "up", "θ 70°", "φ 30°", "near", "far"};
    SHOW("frustum");
    device_t *phone = reading_join(hall, PHONE);
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        assert_shows(screen_frame(wall), labels[i]);
        assert_shows(screen_frame(phone), labels[i]);
    }
}

static double trail_distance(const frame_t *frame, double radius, double time)
{
    const double point[3] = {radius * cos(time), 0, radius * sin(time)};
    return reading_distance(frame, reading_project(&frame->panes[0], point), TRAIL_COLOR);
}

TEST(a_path_is_right_after_a_scrub_and_for_a_latecomer)
{
    SHOW("path");
    SELECT("moon");
    SET("r", 4);
    SCRUB(100);
    look(wall);
    SCRUB(3);
    const frame_t *frame = look(wall);
    for (int tenth = 0; tenth <= 30; tenth++)
        assert_between(trail_distance(frame, 4, tenth / 10.0), 0, 6);
    assert_between(trail_distance(frame, 4, 4.5), 100, INFINITY); /* not yet, nor before 0 */
    assert_shows(frame, " speed 4.00 ");

    /* The arrow's tip lies ahead, on the tangent. */
    double least = INFINITY;
    for (int i = 200; i < 1500; i++) {
        double s = i / 1000.0;
        const double ahead[3] = {4 * (cos(3) - s * sin(3)), 0, 4 * (sin(3) + s * cos(3))};
        least = fmin(least,
                     reading_distance(frame, reading_project(&frame->panes[0], ahead), COLOR_LIVE));
    }
    assert_between(least, 0, 0.5);

    device_t *late = reading_join(hall, WALL);
    assert_true(sketch_equals(screen_frame(late)->sketch, screen_frame(wall)->sketch));
}

TEST(velocity_counts_a_parameters_rate_and_a_held_key)
{
    SHOW("path");
    SELECT("arm");
    assert_shows(look(wall), " speed 1.05 "); /* 30 degrees a second, at a radius of 2 */
    COMMAND("{'type': 'freeze', 'node': 'hub'}");
    assert_shows(look(wall), " speed 0.00 ");
    COMMAND("{'type': 'key', 'code': 'ArrowUp', 'down': true}");
    assert_shows(look(wall), " speed 1.00 ");
}

static bool is_lit(const frame_t *frame, const char *cap)
{
    assert_non_null(reading_find(frame, cap));
    return reading_ground(frame, reading_find(frame, cap)) == COLOR_LIVE;
}

TEST(key_caps_light_while_held_and_go_out_when_the_holder_leaves)
{
    device_t *presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.002, 0);
    SHOW("input");
    hall_run(hall, 1);
    assert_false(is_lit(screen_frame(wall), "↑"));
    screen_input(presenter, (input_t){.kind = INPUT_KEY, .down = true, .name = "ArrowUp"});
    assert_true(is_lit(look(wall), "↑"));
    assert_false(is_lit(screen_frame(wall), "↓"));
    screen_input(presenter, (input_t){.kind = INPUT_KEY, .down = true, .name = "ArrowDown"});
    const frame_t *late = look(reading_join(hall, PHONE));
    assert_true(is_lit(late, "↑") && is_lit(late, "↓"));
    screen_input(presenter, (input_t){.kind = INPUT_KEY, .name = "ArrowUp"});
    assert_false(is_lit(look(wall), "↑"));
    screen_drop(presenter);
    presenter->cut_off = true;
    assert_false(is_lit(look(wall), "↓"));
}

TEST(no_view_costs_a_message_while_nobody_touches_anything)
{
    device_t *phone = reading_join(hall, PHONE);
    SELECT("bead[1]");
    for (int i = 0; i < VIEW_COUNT; i++)
        SHOW(view_names[i]);
    COMMAND("{'type': 'freeze', 'node': 'arm'}");
    COMMAND("{'type': 'clock', 'paused': false}");
    COMMAND("{'type': 'build'}");
    COMMAND("{'type': 'set', 'name': 'camera.projection', 'value': 'orthographic'}");
    uint32_t serial = look(wall)->serial;
    int received = wall->received_count + phone->received_count;
    int sent = wall->sent_count + phone->sent_count;
    hall_run(hall, 10);
    assert_int_equal(wall->received_count + phone->received_count, received);
    assert_in_range(wall->sent_count + phone->sent_count - sent, 0, 6); /* the clock's probes */
    assert_int_not_equal(screen_frame(wall)->serial, serial);

    SCRUB(5);
    serial = look(wall)->serial;
    assert_int_equal(look(wall)->serial, serial); /* nor is a still picture drawn again */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_matrices_are_the_reported_ones_whatever_is_done_to_a_node),
        FIXTURE_TEST(the_cameras_matrices_are_the_reported_ones_on_every_shape_of_screen),
        FIXTURE_TEST(a_number_fits_its_columns_and_is_right_to_its_last_digit),
        FIXTURE_TEST(only_the_entries_that_change_are_marked),
        FIXTURE_TEST(formulas_have_their_present_numbers),
        FIXTURE_TEST(a_formula_wraps_at_its_spaces),
        FIXTURE_TEST(the_layout_holds_still_while_the_numbers_change),
        FIXTURE_TEST(the_tree_shows_the_branch_and_lights_the_subtree),
        FIXTURE_TEST(a_frozen_node_keeps_its_own_matrix_and_inherits_the_rest),
        FIXTURE_TEST(a_build_up_multiplies_its_factors_one_at_a_time_in_any_order),
        FIXTURE_TEST(a_build_up_never_jumps_and_shows_where_the_real_order_ends),
        FIXTURE_TEST(a_paused_build_up_marks_what_the_present_factor_changes),
        FIXTURE_TEST(the_frustums_corners_are_the_pictures_in_both_projections_and_between),
        FIXTURE_TEST(the_outside_view_names_its_parts),
        FIXTURE_TEST(a_path_is_right_after_a_scrub_and_for_a_latecomer),
        FIXTURE_TEST(velocity_counts_a_parameters_rate_and_a_held_key),
        FIXTURE_TEST(key_caps_light_while_held_and_go_out_when_the_holder_leaves),
        FIXTURE_TEST(no_view_costs_a_message_while_nobody_touches_anything),
    };
    return cmocka_run_group_tests_name("teaching", tests, NULL, NULL);
}
