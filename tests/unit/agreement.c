#include "tests/unit/agreement.h"

#include "client/core/viewer_state.h"
#include "server/room/internal.h"

static void assert_same(double shown, double served)
{
    assert_near(shown, served, 1e-5 * (1 + fabs(shown)));
}

static void assert_same_channels(const scene_t *scene, const double shown[CHANNEL_MAX],
                                 const double served[CHANNEL_MAX])
{
    for (uint32_t i = 0; i < scene->channel_count; i++)
        assert_same(served[i] + channel_difference(&scene->channels[i], served[i], shown[i]),
                    served[i]);
}

static void assert_same_lecture(const lecture_t *shown, const lecture_t *served)
{
    buffer_t texts[2] = {{0}};
    lecture_write(shown, false, &texts[0]);
    lecture_write(served, false, &texts[1]);
    assert_string_equal(buffer_text(&texts[0]), buffer_text(&texts[1]));
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

void assert_all_agree(hall_t *hall)
{
    double now_s = hall_server_time(hall);
    double served[CHANNEL_MAX];
    mirror_evaluate(hall->room->mirror, now_s, served);
    size_t drivers = 0;
    for (const device_t *screen = hall->screens; screen < hall->screens + hall->screen_count;
         screen++) {
        const stage_t *stage = screen->viewer->shown;
        double shown[CHANNEL_MAX];
        assert_int_equal(viewer_status(screen->viewer), VIEWER_LIVE);
        assert_string_equal(stage->asset, room_scene_name(hall->room));
        assert_near(screen_clock_error(screen), 0, screen->delay_s + screen->jitter_s + 0.002);
        state_evaluate(&stage->timeline.latest, stage->scene, now_s, shown);
        assert_same_channels(stage->scene, shown, served);
        assert_same_lecture(&stage->lecture, mirror_lecture(hall->room->mirror));
        drivers += viewer_is_driving(screen->viewer);
    }
    assert_int_equal(drivers, hall->room->driver != NULL);
}

static void assert_shows(device_t *screen, const pose_t *pose, const double served[CHANNEL_MAX])
{
    assert_int_equal(viewer_status(screen->viewer), VIEWER_LIVE);
    assert_string_not_equal(screen_text(screen, SLOT_TOP), "Reconnecting…");
    const frame_t *frame = screen_frame(screen);
    assert_same_channels(pose->scene, frame->values, served);
    assert_int_equal(frame->pose->scene->id_count, pose->scene->id_count);
    for (uint32_t id = 0; id < pose->scene->id_count; id++) {
        assert_int_equal(frame->pose->parent[id], pose->parent[id]);
        for (int i = 0; i < 16; i++)
            assert_near(frame->pose->world[id][i / 4][i % 4], pose->world[id][i / 4][i % 4], 1e-3);
    }
    if (frame->pane_count > 1 || viewer_is_roaming(screen->viewer))
        return;
    camera_t camera = camera_evaluate(&pose->registers, served);
    assert_same(frame->panes[0].camera.fov, camera.fov);
    for (int i = 0; i < 3; i++)
        assert_near(frame->panes[0].camera.eye[i], camera.eye[i], 1e-5 * (1 + camera.distance));
}

void assert_all_converge(hall_t *hall, double within_s)
{
    assert_true(hall_command(hall, "{'type':'clock','paused':true}"));
    hall_run(hall, within_s);
    assert_int_equal(hall->room->viewer_count, hall->screen_count);
    double served[CHANNEL_MAX];
    const pose_t *pose = mirror_evaluate(hall->room->mirror, hall_server_time(hall), served);
    for (size_t i = 0; i < hall->screen_count; i++)
        assert_shows(&hall->screens[i], pose, served);
}

double screen_clock_error(const device_t *screen)
{
    return viewer_server_time(screen->viewer, screen_time(screen)) - hall_server_time(screen->hall);
}
