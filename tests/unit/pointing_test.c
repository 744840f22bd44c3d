/* Taps, the laser and labels, on screens of different shapes. */
#include <cglm/cglm.h>
#include <string.h>

#include "tests/unit/fixture.h"
#include "tests/unit/hall.h"

#define SCENE                                                                                     \
    "{'params': {'x': 0},"                                                                        \
    " 'camera': {'theta': 90, 'phi': 0, 'distance': 10, 'target': [0, 0, 0], 'fov': 60},"         \
    " 'nodes': [{'name': 'cart', 'label': 'Cart', 'position': ['x', 0, 0], 'children': ["         \
    "             {'shape': 'box'}]},"                                                            \
    "           {'name': 'wall', 'shape': 'box', 'position': [0, 0, -2], 'size': [3, 3, 0.1]},"   \
    "           {'shape': 'box', 'position': [0, 0, 2], 'opacity': 0.1},"                         \
    "           {'shape': 'box', 'position': [0, 0, 3], 'visible': 'x > 99', 'label': 'Hidden'}," \
    "           {'name': 'ball', 'repeat': 3, 'shape': 'sphere', 'position': ['3*i - 3', 3, 0]}," \
    "           {'name': 'wire', 'shape': 'curve', 'u': [-4, 4], 'point': ['u', -3, 0]}]}"

#define WIDE (16.0 / 9)
#define TALL 0.5

static hall_t *hall;
static device_t *presenter, *display;
static double aspect; /* the presenter's */

static void turn_presenter(double to_aspect)
{
    aspect = to_aspect;
    viewer_set_screen(presenter->viewer, (screen_t){(float)aspect, 1, .projected = false});
}

static int set_up(void **unused)
{
    (void)unused;
    hall = hall_create(fixture_show(SCENE), 1);
    presenter = hall_add_screen(hall, SCREEN_PRESENTER, 0.02, 0);
    display = hall_add_screen(hall, SCREEN_DISPLAY, 0.001, 0);
    turn_presenter(TALL);
    viewer_set_screen(display->viewer, (screen_t){(float)WIDE, 1, .projected = true});
    hall_run(hall, 1);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    hall_destroy(hall);
    return 0;
}

/* Where the renderer's matrices put a point, as shares of the picture. */
static mark_t drawn_at(device_t *screen, double screen_aspect, vec3 point)
{
    mat4 view;
    mat4 projection;
    vec4 clip = {point[0], point[1], point[2], 1};
    camera_matrices(&screen_frame(screen)->panes[0].camera, (float)screen_aspect, view, projection);
    glm_mat4_mulv(view, clip, clip);
    glm_mat4_mulv(projection, clip, clip);
    return (mark_t){(1 + clip[0] / clip[3]) / 2, (1 - clip[1] / clip[3]) / 2};
}

static void touch(pointer_phase_t phase, vec3 point)
{
    mark_t at = drawn_at(presenter, aspect, point);
    screen_touch(presenter, phase, at.x, at.y / aspect);
}

static void tap(vec3 point)
{
    touch(POINTER_DOWN, point);
    touch(POINTER_UP, point);
    hall_run(hall, 0.2);
}

static void command(const char *message)
{
    assert_true(hall_command(hall, message));
    hall_run(hall, 0.3);
}

/* NULL for nothing. */
static void assert_highlighted(const char *name)
{
    const pose_t *pose = screen_frame(display)->pose;
    uint32_t id = name ? scene_find_id(pose->scene, name) : SCENE_NONE;
    assert_true(!name || id != SCENE_NONE);
    assert_int_equal(pose->highlight, id);
}

/* The label with this text or, for NULL, the laser's dot. */
static const mark_t *find_mark(device_t *screen, const char *text)
{
    size_t count;
    screen_frame(screen);
    const mark_t *marks = viewer_marks(screen->viewer, screen_time(screen), &count);
    for (const mark_t *mark = marks; count > 0 && mark < marks + count; mark++) {
        if (text && mark->text ? strcmp(mark->text, text) == 0 : text == mark->text)
            return mark;
    }
    return NULL;
}

static void assert_marked(device_t *screen, const char *text, vec3 point)
{
    mark_t expected = drawn_at(screen, screen == presenter ? aspect : WIDE, point);
    const mark_t *mark = find_mark(screen, text);
    assert_near(mark ? mark->x : NAN, expected.x, 1e-3);
    assert_near(mark ? mark->y : NAN, expected.y, 1e-3);
}

TEST(a_tap_finds_its_node_in_both_projections_and_any_shape)
{
    for (int variant = 0; variant < 4; variant++) {
        if (variant == 2)
            command("{'type':'set','name':'camera.projection','value':'orthographic'}");
        turn_presenter(variant % 2 ? WIDE : TALL);
        tap((vec3){0.4F, 0.4F, 0.5F}); /* through what is faint or hidden, to a nameless child */
        assert_highlighted("cart");
        tap((vec3){1.2F, 0, -2});
        assert_highlighted("wall");
        tap((vec3){3, 3, 0});
        assert_highlighted("ball[2]");
        tap((vec3){2, -3.1F, 0});
        assert_highlighted("wire");
        tap((vec3){2, -3.6F, 0});
        assert_highlighted(NULL);
    }
}

TEST(a_highlight_dims_all_but_its_subtree_until_it_is_tapped_again)
{
    const pose_t *pose = screen_frame(display)->pose;
    uint32_t cart = scene_find_id(pose->scene, "cart");
    uint32_t serial = screen_frame(display)->serial;
    tap((vec3){0});
    assert_int_not_equal(screen_frame(display)->serial, serial);
    for (uint32_t id = 0; id < pose->scene->id_count; id++)
        assert_int_equal(pose->dimmed[id], id != cart && pose->parent[id] != cart);
    tap((vec3){0});
    assert_null(memchr(pose->dimmed, true, pose->scene->id_count));
}

TEST(a_nudge_a_long_press_or_a_tap_on_a_blank_screen_highlights_nothing)
{
    touch(POINTER_DOWN, (vec3){0});
    hall_run(hall, 1);
    touch(POINTER_UP, (vec3){0});
    hall_run(hall, 0.2);
    assert_highlighted(NULL);
    touch(POINTER_DOWN, (vec3){0});
    touch(POINTER_MOVE, (vec3){0.1F, 0, 0});
    touch(POINTER_UP, (vec3){0.1F, 0, 0});
    hall_run(hall, 0.2);
    assert_highlighted(NULL);
    command("{'type':'show','view':'blank'}");
    tap((vec3){0});
    assert_highlighted(NULL);
}

TEST(the_laser_lands_on_the_surface_and_stays_on_a_moving_node)
{
    viewer_set_laser(presenter->viewer, true);
    touch(POINTER_DOWN, (vec3){0});
    hall_run(hall, 0.02);
    touch(POINTER_MOVE, (vec3){0.3F, 0.2F, 0.5F});
    assert_marked(presenter, NULL, (vec3){0.3F, 0.2F, 0.5F});
    touch(POINTER_UP, (vec3){0.3F, 0.2F, 0.5F});
    hall_run(hall, 0.3);
    assert_exactly(screen_value(display, CHANNEL_THETA), 90);
    assert_highlighted(NULL);

    command("{'type':'set','name':'x','value':2}");
    command("{'type':'set','name':'camera.theta','value':40}");
    assert_marked(display, NULL, (vec3){2.3F, 0.2F, 0.5F});
    assert_marked(presenter, NULL, (vec3){2.3F, 0.2F, 0.5F});
    viewer_set_laser(presenter->viewer, false);
    hall_run(hall, 0.2);
    assert_null(find_mark(display, NULL));
}

TEST(a_state_that_crosses_the_laser_does_not_strand_it_on_the_wall)
{
    viewer_set_laser(presenter->viewer, true);
    hall_command(hall, "{'type':'recall'}");
    tap((vec3){0});
    assert_marked(presenter, NULL, (vec3){0, 0, 0.5F});
    viewer_set_laser(presenter->viewer, false);
    assert_null(find_mark(presenter, NULL));
    hall_run(hall, 0.2);
    assert_null(find_mark(display, NULL));
}

TEST(a_label_follows_its_node_while_that_can_be_seen)
{
    command("{'type':'set','name':'x','value':3}");
    assert_marked(display, "Cart", (vec3){3, 0, 0});
    assert_null(find_mark(display, "Hidden"));
    command("{'type':'set','name':'x','value':8}");
    assert_marked(display, "Cart", (vec3){8, 0, 0});
    assert_null(find_mark(presenter, "Cart"));
    command("{'type':'show','view':'blank'}");
    assert_null(find_mark(display, "Cart"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_tap_finds_its_node_in_both_projections_and_any_shape),
        FIXTURE_TEST(a_highlight_dims_all_but_its_subtree_until_it_is_tapped_again),
        FIXTURE_TEST(a_nudge_a_long_press_or_a_tap_on_a_blank_screen_highlights_nothing),
        FIXTURE_TEST(the_laser_lands_on_the_surface_and_stays_on_a_moving_node),
        FIXTURE_TEST(a_state_that_crosses_the_laser_does_not_strand_it_on_the_wall),
        FIXTURE_TEST(a_label_follows_its_node_while_that_can_be_seen),
    };
    return cmocka_run_group_tests_name("pointing", tests, NULL, NULL);
}
