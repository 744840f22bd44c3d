/* scenecast-import bakes one model or picture into a bundle, on standard output. The server runs it
 * as a process of its own, so that the importers' memory, time and crashes are not the server's. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/host/file.h"
#include "server/import/model.h"
#include "server/import/pictures.h"

enum { EXIT_USAGE = 2, LIGHT_PICTURE_BYTES = 200000, NICENESS = 5 };

static const char usage[] = "This is a part of `scenecast`, which runs it as needed:\n"
                            "  scenecast-import model|picture FILE [FOLDER] >BUNDLE\n"
                            "To see what a model holds, use `scenecast check FILE`.\n";

static void limit_self(void)
{
#ifndef __SANITIZE_ADDRESS__ /* which reserves terabytes */
    rlim_t memory = (rlim_t)IMPORT_MAX_MEMORY_GB << 30;
    setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setpriority(PRIO_PROCESS, 0, NICENESS); /* the running scene comes first */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(IMPORT_MAX_SECONDS);
}

static bool import_picture(job_t *job)
{
    buffer_t file = {0};
    picture_t picture;
    if (!file_read(job->path, MODEL_MAX_FILE_BYTES, &file, job->err) ||
        !picture_decode(&file, &picture, job->err))
        return false;
    picture_turn_upright(&picture, &file);
    baked_t baked = {0};
    pictures_bake(&picture, 1, LIGHT_PICTURE_BYTES, &baked);
    baked_add_to_bundle(&baked, &job->bundle);
    return true;
}

int main(int count, char **arguments)
{
    bool model = count > 1 && strcmp(arguments[1], "model") == 0;
    if (count < 3 || count > 4 || !(model || strcmp(arguments[1], "picture") == 0)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    limit_self();
    /* Nothing that a library prints may land in the bundle. */
    FILE *out = fdopen(dup(STDOUT_FILENO), "wb");
    dup2(STDERR_FILENO, STDOUT_FILENO);

    failure_t err;
    job_t job = {.path = arguments[2], .folder = path_folder(arguments[2]), .err = &err};
    job.roots[0] = realpath(job.folder, NULL);
    job.roots[1] = count > 3 ? realpath(arguments[3], NULL) : NULL;
    bool done = model ? import_model(&job) : import_picture(&job);
    if (!done) {
        bundle_add(&job.bundle, BUNDLE_ERROR, err.message, strlen(err.message) + 1);
        fprintf(stderr, "scenecast-import: %s\n", err.message);
    }
    bool written = out && fwrite(job.bundle.data, 1, job.bundle.size, out) == job.bundle.size &&
                   fflush(out) == 0;
    /* Without running the libraries' destructors, which take time and can abort. */
    _exit(done && written ? EXIT_SUCCESS : EXIT_FAILURE);
}
