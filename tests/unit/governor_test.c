#include "client/native/governor.h"

#include "common/base/maths.h"
#include "tests/unit/unit.h"

#define WANTED_S (1.0 / 60)

/* A machine whose frames cost a fixed time, plus some for each sample that is drawn. */
typedef struct {
    governor_t governor;
    double fixed_s, pixels_s;
    double now_s;
} machine_t;

/* Returns the frame rate. */
static double play(machine_t *machine, double seconds)
{
    int frames = 0;
    for (double end_s = machine->now_s + seconds; machine->now_s < end_s; frames++) {
        quality_t quality = governor_qualities[machine->governor.level];
        double cost_s = machine->fixed_s + machine->pixels_s * quality.scale * quality.scale *
                                               (quality.antialiased ? 2 : 1);
        machine->now_s += maths_max(cost_s, WANTED_S);
        governor_count(&machine->governor, WANTED_S, machine->now_s);
    }
    return frames / seconds;
}

static void a_fast_machine_keeps_its_quality_through_hiccups_and_rests(void **state)
{
    (void)state;
    machine_t machine = {.fixed_s = 0.001, .pixels_s = 0.002};
    for (int i = 0; i < 50; i++) {
        play(&machine, 0.5);
        machine.now_s += 0.2;
        play(&machine, 0.05);
        governor_rest(&machine.governor);
        machine.now_s += 3;
        assert_int_equal(machine.governor.level, 0);
    }
}

static void a_slow_machine_gives_up_only_what_it_must(void **state)
{
    (void)state;
    machine_t machine = {.fixed_s = 0.004, .pixels_s = 0.018};
    play(&machine, 2);
    assert_int_equal(machine.governor.level, 2);
    assert_true(play(&machine, 600) > 59.8);
}

static void quality_comes_back_when_the_scene_gets_lighter(void **state)
{
    (void)state;
    machine_t machine = {.fixed_s = 0.004, .pixels_s = 0.045};
    play(&machine, 60);
    assert_int_equal(machine.governor.level, 4);
    machine.pixels_s = 0.002;
    play(&machine, 300);
    assert_int_equal(machine.governor.level, 0);
}

static void quality_is_kept_where_lowering_it_gains_nothing(void **state)
{
    (void)state;
    machine_t machine = {.fixed_s = 0.05, .pixels_s = 0.001};
    int at_best = 0;
    for (int i = 0; i < 600; i++) {
        play(&machine, 1);
        at_best += machine.governor.level == 0;
    }
    assert_true(at_best > 570);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_machine_keeps_its_quality_through_hiccups_and_rests),
        cmocka_unit_test(a_slow_machine_gives_up_only_what_it_must),
        cmocka_unit_test(quality_comes_back_when_the_scene_gets_lighter),
        cmocka_unit_test(quality_is_kept_where_lowering_it_gains_nothing),
    };
    return cmocka_run_group_tests_name("governor", tests, NULL, NULL);
}
