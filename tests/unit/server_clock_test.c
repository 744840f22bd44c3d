#include "common/state/server_clock.h"

#include "tests/unit/unit.h"

/* Two clocks, and the network between them. */
typedef struct {
    server_clock_t clock;
    dice_t dice;
    double least_delay_s, most_delay_s; /* each way */
    double local_s, offset_s, drift;
    double worst_error_s, worst_step_s; /* once the first burst is over */
} world_t;

static world_t loopback(uint64_t seed)
{
    return (world_t){
        .dice = {seed << 32}, .least_delay_s = 5e-5, .most_delay_s = 3e-4, .offset_s = -1e6};
}

static world_t wifi(uint64_t seed)
{
    return (world_t){
        .dice = {seed << 32}, .least_delay_s = 0.005, .most_delay_s = 0.035, .offset_s = 1e6};
}

static void pass(world_t *world, double seconds)
{
    world->local_s += seconds;
    world->offset_s += seconds * world->drift;
}

static double error_of(const world_t *world)
{
    return server_clock_now(&world->clock, world->local_s) - world->local_s - world->offset_s;
}

/* Returns by how much the answer made the estimate jump. */
static double probe(world_t *world)
{
    double sent_s = world->local_s;
    pass(world, dice_between(&world->dice, world->least_delay_s, world->most_delay_s));
    double server_s = world->local_s + world->offset_s;
    pass(world, dice_between(&world->dice, world->least_delay_s, world->most_delay_s));
    double before_s = error_of(world);
    server_clock_sample(&world->clock, sent_s, server_s, world->local_s);
    return error_of(world) - before_s;
}

static void burst(world_t *world)
{
    do {
        probe(world);
        pass(world, 0.004);
    } while (server_clock_is_settling(&world->clock));
}

/* Probes as a connection does, and returns how many times. */
static int keep_up(world_t *world, double seconds)
{
    int probes = 0;
    for (double end_s = world->local_s + seconds; world->local_s < end_s; probes++) {
        pass(world, server_clock_is_settling(&world->clock) ? 0.004 : 5);
        world->worst_error_s = maths_max(world->worst_error_s, fabs(error_of(world)));
        world->worst_step_s = maths_max(world->worst_step_s, fabs(probe(world)));
    }
    return probes;
}

TEST(a_burst_finds_the_time_through_jitter)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        world_t near = loopback(seed);
        world_t far = wifi(seed);
        burst(&near);
        burst(&far);
        assert_near(error_of(&near), 0, 2e-4);
        assert_near(error_of(&far), 0, 0.005);
    }
}

TEST(rare_probes_follow_ordinary_drift_for_an_hour)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        world_t world = loopback(seed);
        world.drift = seed % 2 ? 20e-6 : -20e-6;
        burst(&world);
        assert_in_range(keep_up(&world, 3600), 700, 721);
        assert_between(world.worst_error_s, 0, 0.001);
    }
}

TEST(a_settled_clock_never_jumps_even_with_a_poor_crystal)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        world_t world = seed % 4 < 2 ? wifi(seed) : loopback(seed);
        world.drift = seed % 2 ? 100e-6 : -100e-6;
        burst(&world);
        keep_up(&world, 3600);
        assert_between(world.worst_step_s, 0, 1e-9);
        assert_between(world.worst_error_s, 0, world.most_delay_s + 0.002);
    }
}

TEST(a_slew_only_slows_the_clock)
{
    world_t world = loopback(1);
    burst(&world);
    world.offset_s -= 0.1;
    assert_near(probe(&world), 0, 1e-9);
    for (int i = 0; i < 300; i++) {
        double before_s = server_clock_now(&world.clock, world.local_s);
        pass(&world, 0.01);
        assert_between(server_clock_now(&world.clock, world.local_s) - before_s, 0.009, 0.011);
    }
    assert_near(error_of(&world), 0, 0.001);
}

TEST(one_slow_probe_moves_nothing)
{
    world_t world = loopback(1);
    burst(&world);
    double sent_s = world.local_s;
    pass(&world, 3);
    server_clock_sample(&world.clock, sent_s, sent_s + world.offset_s + 0.001, world.local_s);
    pass(&world, 1);
    assert_near(error_of(&world), 0, 0.001);
}

TEST(a_sleep_at_either_end_is_stepped_over)
{
    for (int sleeper = -1; sleeper <= 1; sleeper += 2) {
        world_t world = wifi(1);
        burst(&world);
        world.offset_s += sleeper * 600;
        probe(&world);
        assert_near(error_of(&world), 0, 0.015);
        assert_true(server_clock_is_settling(&world.clock));
        burst(&world);
        assert_near(error_of(&world), 0, 0.005);
    }
}

TEST(after_a_wake_even_a_small_error_is_stepped_over)
{
    world_t world = loopback(1);
    burst(&world);
    world.offset_s += 0.1;
    server_clock_doubt(&world.clock);
    probe(&world);
    assert_near(error_of(&world), 0, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_finds_the_time_through_jitter),
        cmocka_unit_test(rare_probes_follow_ordinary_drift_for_an_hour),
        cmocka_unit_test(a_settled_clock_never_jumps_even_with_a_poor_crystal),
        cmocka_unit_test(a_slew_only_slows_the_clock),
        cmocka_unit_test(one_slow_probe_moves_nothing),
        cmocka_unit_test(a_sleep_at_either_end_is_stepped_over),
        cmocka_unit_test(after_a_wake_even_a_small_error_is_stepped_over),
    };
    return cmocka_run_group_tests_name("server_clock", tests, NULL, NULL);
}
