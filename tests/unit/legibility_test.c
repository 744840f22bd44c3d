/* The teaching views can be read: nothing overlaps, is cut off, or is too small or too faint. */
#include <stdio.h>
#include <string.h>

#include "common/base/utf8.h"
#include "common/state/views.h"
#include "server/compile/cues.h"
#include "tests/unit/fixture.h"
#include "tests/unit/reading.h"

#define HALL_TEXT (0.045 * 1080)
#define PHONE_TEXT 12.0
#define ANY_TEXT 1.0

static const char *const lessons[][2] = {
    {"table", "box"},   {"turntable", "figure"}, {"mobile", "level4"},
    {"lookat", "cube"}, {"hat", "hat"},          {"keys", "player"},
};

static hall_t *hall;
static device_t *wall, *phone;
static char situation[256];
static int faults;

#define COMMAND(...)                                        \
    do {                                                    \
        snprintf(situation, sizeof situation, __VA_ARGS__); \
        assert_true(hall_command(hall, situation));         \
    } while (0)

static void open_hall(show_t *show)
{
    hall = hall_create(show, 1);
    wall = reading_join(hall, WALL);
    phone = reading_join(hall, PHONE);
}

static void close_hall(void)
{
    int count = faults;
    faults = 0;
    hall_destroy(hall);
    assert_int_equal(count, 0);
}

/* Of a colour laid over a white scene, which is the worst for pale ink. */
static double luminance(color_t color)
{
    static const double weights[] = {0.2126, 0.7152, 0.0722};
    double opacity = (color & 0xffU) / 255.0;
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        double level = opacity * (color >> (24 - 8 * i) & 0xffU) / 255 + 1 - opacity;
        sum += weights[i] * (level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
    }
    return sum;
}

static double contrast(color_t a, color_t b)
{
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

static bool overlap(area_t a, area_t b)
{
    return fminf(a.x + a.width, b.x + b.width) - fmaxf(a.x, b.x) > 0.01 &&
           fminf(a.y + a.height, b.y + b.height) - fmaxf(a.y, b.y) > 0.01;
}

static const char *fault_of(const frame_t *frame, size_t index, double least_size)
{
    const lettering_t *lettering = reading_at(frame, index);
    screen_t screen = frame->screen;
    area_t box = lettering->box;
    float foot = screen.projected ? 0.15F * screen.height : screen.bottom;
    if (!(box.x >= 0 && box.x + box.width <= screen.width && box.y >= screen.top &&
          box.y + box.height <= screen.height - foot))
        return "is cut off, or under the caption, the buttons or the heads in front";
    if (!(box.height >= least_size && box.width > 0))
        return "is too small";
    if (contrast(lettering->color, reading_ground(frame, lettering)) < 7)
        return "is too faint";
    for (const char *at = reading_text(frame, index); *at; at += utf8_width(at)) {
        if (utf8_width(at) == 0)
            return "is not UTF-8";
    }
    for (size_t i = 0; i < index; i++) {
        if (overlap(box, reading_at(frame, i)->box))
            return "overlaps other text";
    }
    return NULL;
}

static void check(device_t *device, double least_size)
{
    const frame_t *frame = screen_frame(device);
    assert_true(frame->pane_count == 1 || !overlap(frame->panes[0].clip, frame->panes[1].clip));
    for (size_t i = 0; i < reading_count(frame); i++) {
        const char *fault = fault_of(frame, i, least_size);
        if (!fault)
            continue;
        print_error("%s, %g wide, after %s: \"%s\" (%.1f px) %s\n",
                    scene_text(frame->pose->scene, frame->pose->scene->header->title),
                    frame->screen.width, situation, reading_text(frame, i),
                    reading_at(frame, i)->box.height, fault);
        faults++;
        return;
    }
}

static void check_both(double seconds, bool full_size)
{
    hall_run(hall, seconds);
    check(wall, full_size ? HALL_TEXT : ANY_TEXT);
    check(phone, full_size ? PHONE_TEXT : ANY_TEXT);
}

static void show_views(size_t set)
{
    for (int i = 0; i < VIEW_COUNT; i++)
        COMMAND("{'type': 'show', 'view': '%s', 'on': %s}", view_names[i],
                set >> i & 1 ? "true" : "false");
    snprintf(situation, sizeof situation, "the set of views %#zx", set);
}

TEST(every_cue_of_every_lesson_as_it_plays)
{
    for (size_t i = 0; i < COUNT_OF(lessons); i++) {
        show_t *show = fixture_lesson(lessons[i][0]);
        size_t count = BUFFER_COUNT(&show->compiled.cues, cue_t);
        open_hall(show);
        for (size_t cue = 0; cue < count; cue++) {
            COMMAND("{'type': 'cue', 'to': %zu}", cue);
            for (int look = 0; look < 5; look++)
                check_both(0.4, true);
        }
        close_hall();
    }
}

TEST(each_view_alone_in_every_lesson)
{
    for (size_t i = 0; i < COUNT_OF(lessons); i++) {
        open_hall(fixture_lesson(lessons[i][0]));
        COMMAND("{'type': 'clock', 'time': 14.3}");
        for (int selected = 0; selected < 2; selected++) {
            for (int view = 0; view < VIEW_COUNT; view++) {
                show_views(1U << view);
                check_both(0.2, true);
            }
            COMMAND("{'type': 'select', 'node': '%s'}", lessons[i][1]);
        }
        COMMAND("{'type': 'build'}");
        check_both(1.5, true);
        close_hall();
    }
}

TEST(every_combination_of_the_views_that_have_text)
{
    open_hall(fixture_lesson("table"));
    COMMAND("{'type': 'select', 'node': 'box'}");
    for (size_t set = 0; set < 2U << VIEW_WIREFRAME; set++) {
        if (set == 1U << VIEW_WIREFRAME)
            COMMAND("{'type': 'build', 'order': 'next'}");
        show_views(set);
        check_both(0.1, false);
    }
    close_hall();
}

#define TEN(text) text text text text text text text text text text
#define NODE(name) \
    "{'name': '" name "', 'label': '" name "', 'shape': 'box', 'position': ['t', 0, 0]"

TEST(hostile_names_and_formulas)
{
    static const char scene
        [] = "{'params': {'" TEN("long_name_") "': 1e11},"
                                               " 'buttons': {'" TEN("按钮按钮") "': {'set': "
                                                                                "{'camera.fov': "
                                                                                "50}}, '<b>&amp;': "
                                                                                "{}},"
                                                                                " 'nodes': [" NODE(TEN("WWWWWWWWWWWW")) ", 'children': "
                                                                                                                        "[" NODE(TEN(
                                                                                                                            "行星齿"
                                                                                                                            "轮")) ", 'children': [" NODE("كوكب المشتري שלום") ", 'children': [" NODE("<b>&amp;</text>") "}, " NODE(TEN("e\\u0301🪐")) "}, " NODE("\\u0301") "}]}]}"
                                                                                                                                                                                                                                                                               "]},"
                                                                                                                                                                                                                                                                               " {'"
                                                                                                                                                                                                                                                                               "name'"
                                                                                                                                                                                                                                                                               ": "
                                                                                                                                                                                                                                                                               "'sum'"
                                                                                                                                                                                                                                                                               ", "
                                                                                                                                                                                                                                                                               "'scal"
                                                                                                                                                                                                                                                                               "e': "
                                                                                                                                                                                                                                                                               "'1/"
                                                                                                                                                                                                                                                                               "(t - "
                                                                                                                                                                                                                                                                               "t)',"
                                                                                                                                                                                                                                                                               "  "
                                                                                                                                                                                                                                                                               "'posi"
                                                                                                                                                                                                                                                                               "tion'"
                                                                                                                                                                                                                                                                               ": "
                                                                                                                                                                                                                                                                               "["
                                                                                                                                                                                                                                                                               "'" TEN(TEN("sin(t) + ")) "0', '-" TEN("l"
                                                                                                                                                                                                                                                                                                                      "o"
                                                                                                                                                                                                                                                                                                                      "n"
                                                                                                                                                                                                                                                                                                                      "g"
                                                                                                                                                                                                                                                                                                                      "_"
                                                                                                                                                                                                                                                                                                                      "n"
                                                                                                                                                                                                                                                                                                                      "a"
                                                                                                                                                                                                                                                                                                                      "m"
                                                                                                                                                                                                                                                                                                                      "e"
                                                                                                                                                                                                                                                                                                                      "_") "',"
                                                                                                                                                                                                                                                                                                                           "               '0." TEN(
                                                                                                                                                                                                                                                                                                                               "1234567890") "*\\nt'],"
                                                                                                                                                                                                                                                                                                                                             "  'rotation': ['" TEN(
                                                                                                                                                                                                                                                                                                                                                 "((((") "t" TEN("))))") "', 't', 't']}]}";
    open_hall(fixture_show(scene));
    for (int node = 0; node < 7; node++) {
        COMMAND("{'type': 'select', 'step': 'next'}");
        for (int view = 0; view <= VIEW_WIREFRAME; view++) {
            show_views(view < VIEW_WIREFRAME ? 1U << view : 0xff);
            check_both(0.1, false);
        }
    }
    close_hall();
}

TEST(a_screen_of_any_size_survives_every_view)
{
    dice_t dice = {6};
    open_hall(fixture_lesson("turntable"));
    COMMAND("{'type': 'select', 'node': 'figure'}");
    for (int i = 0; i < 60; i++) {
        float width = (float)round(pow(10, dice_between(&dice, 0, 3.7)));
        float height = (float)round(pow(10, dice_between(&dice, 0, 3.7)));
        viewer_set_screen(phone->viewer, (screen_t){width, height, .top = 80, .bottom = 70});
        show_views(dice_below(&dice, 1U << VIEW_COUNT));
        hall_run(hall, 0.1);
        const frame_t *frame = screen_frame(phone);
        for (size_t pane = 0; pane < frame->pane_count; pane++) {
            assert_between(area_aspect(frame->panes[pane].fit), 1e-4, 1e4);
            assert_between(frame->panes[pane].camera.distance, 1e-3, 1e9);
        }
    }
    close_hall();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cue_of_every_lesson_as_it_plays),
        cmocka_unit_test(each_view_alone_in_every_lesson),
        cmocka_unit_test(every_combination_of_the_views_that_have_text),
        cmocka_unit_test(hostile_names_and_formulas),
        cmocka_unit_test(a_screen_of_any_size_survives_every_view),
    };
    return cmocka_run_group_tests_name("legibility", tests, NULL, NULL);
}
