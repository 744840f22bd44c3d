/* Compiles a scene file several times, printing {"compile":SECONDS} for each. Then it evaluates
 * frames, printing {"pose":SECONDS,"place":SECONDS} for each: the formulas and world matrices,
 * and then the instances that the renderer would upload. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "common/scene/pose.h"
#include "server/files/show.h"

enum { COMPILES = 5, FRAMES = 120 };

static show_t *time_compile(const char *path)
{
    failure_t why;
    double start_s = monotonic_s();
    show_t *show = show_load((show_source_t){path}, NULL, &why);
    if (!show)
        errx(EXIT_FAILURE, "%s", why.message);
    printf("{\"compile\":%.7f}\n", monotonic_s() - start_s);
    return show;
}

static void time_frames(const scene_t *scene)
{
    state_t state;
    pose_t pose;
    state_init(&state, scene, 0);
    pose_init(&pose, scene);
    placement_t *placements = memory_alloc(scene->id_count, sizeof *placements);

    for (int frame = 0; frame < FRAMES; frame++) {
        double values[CHANNEL_MAX];
        double start_s = monotonic_s();
        state_evaluate(&state, scene, frame / 60.0, values);
        pose_update(&pose, values);
        double posed_s = monotonic_s();
        for (const part_t *part = scene->parts; part < scene->parts + scene->part_count; part++)
            pose_place(&pose, part, placements + scene->nodes[part->node].first_id);
        printf("{\"pose\":%.7f,\"place\":%.7f}\n", posed_s - start_s, monotonic_s() - posed_s);
    }
    free(placements);
    pose_free(&pose);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: evaluate SCENE");
    for (int i = 1; i < COMPILES; i++)
        show_destroy(time_compile(argv[1]));
    show_t *show = time_compile(argv[1]);
    time_frames(show->scene);
    show_destroy(show);
    return EXIT_SUCCESS;
}
