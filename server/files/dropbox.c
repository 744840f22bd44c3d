#include "server/files/dropbox.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/host/file.h"
#include "common/model/format.h"
#include "server/files/delivery.h"

enum { MAX_FILES = 1000, MAX_TOTAL_BYTES = 1 << 30 };

struct dropbox {
    const char *state;
    char *folder; /* NULL until a file comes */
    size_t file_count, total_bytes;

    FILE *file; /* that is arriving */
    char *path;
    bool is_model, z_up;

    bool importing;
    pthread_t thread;
    delivery_t delivery;
};

dropbox_t *dropbox_create(const char *state)
{
    dropbox_t *dropbox = memory_alloc(1, sizeof *dropbox);
    dropbox->state = state;
    delivery_init(&dropbox->delivery);
    return dropbox;
}

void dropbox_abandon(dropbox_t *dropbox)
{
    if (dropbox->file)
        fclose(dropbox->file);
    if (dropbox->folder) {
        folder_sweep(dropbox->folder, "*");
        rmdir(dropbox->folder);
    }
    free(dropbox->folder);
    free(dropbox->path);
    dropbox->folder = dropbox->path = NULL;
    dropbox->file = NULL;
    dropbox->file_count = dropbox->total_bytes = 0;
}

void dropbox_destroy(dropbox_t *dropbox)
{
    if (dropbox->importing)
        pthread_join(dropbox->thread, NULL);
    dropbox_abandon(dropbox);
    delivery_free(&dropbox->delivery);
    free(dropbox);
}

static bool check_name(const char *name, bool is_model, failure_t *err)
{
    char printable[NAME_MAX + 1];
    snprintf(printable, sizeof printable, "%s", name);
    utf8_make_printable(printable);
    if (strcmp(printable, name) != 0 || !name[strspn(name, ".")] || strchr(name, '/'))
        return fail(err, "name: expected a file's name, with no folder");
    if (is_model && model_format_of(name) == FORMAT_NONE)
        return fail(err, "%s: expected a model whose name ends in " MODEL_EXTENSIONS, name);
    return true;
}

static bool give_up(dropbox_t *dropbox, failure_t *err)
{
    failure_set(err, "the server cannot store the file: %s", strerror(errno));
    dropbox_abandon(dropbox);
    return false;
}

static bool make_folder(dropbox_t *dropbox)
{
    const char *temporary = getenv("TMPDIR");
    dropbox->folder =
        path_format("%s/scenecast-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    return mkdtemp(dropbox->folder);
}

bool dropbox_begin_file(dropbox_t *dropbox, const char *name, size_t size, bool is_model,
                        failure_t *err)
{
    if (dropbox->file || dropbox->importing)
        return fail(err, "another model is on its way; try again when it is shown");
    bool sound = check_name(name, is_model, err);
    if (sound && size > MODEL_MAX_FILE_BYTES)
        sound = fail(err, "%s: the file has %.1f MB, and the limit is %d MB", name,
                     (double)size / (1 << 20), MODEL_MAX_FILE_BYTES >> 20);
    if (sound &&
        (++dropbox->file_count > MAX_FILES || (dropbox->total_bytes += size) > MAX_TOTAL_BYTES))
        sound = fail(err, "a model may come as at most %d files, of %d MB in all", MAX_FILES,
                     MAX_TOTAL_BYTES >> 20);
    if (!sound) {
        dropbox_abandon(dropbox);
        return false;
    }
    if (!dropbox->folder && !make_folder(dropbox))
        return give_up(dropbox, err);

    free(dropbox->path);
    dropbox->path = path_join(dropbox->folder, name);
    dropbox->is_model = is_model;
    dropbox->file = fopen(dropbox->path, "wbe");
    return dropbox->file || give_up(dropbox, err);
}

bool dropbox_write(dropbox_t *dropbox, const void *bytes, size_t size, failure_t *err)
{
    return fwrite(bytes, 1, size, dropbox->file) == size || give_up(dropbox, err);
}

static void *import(void *argument)
{
    dropbox_t *dropbox = argument;
    delivery_load(&dropbox->delivery,
                  (show_source_t){dropbox->path, dropbox->z_up, dropbox->state, .passing = true},
                  NULL);
    return NULL;
}

bool dropbox_end_file(dropbox_t *dropbox, bool z_up, failure_t *err)
{
    bool stored = fclose(dropbox->file) == 0;
    dropbox->file = NULL;
    dropbox->z_up = z_up;
    if (stored && dropbox->is_model) {
        errno = pthread_create(&dropbox->thread, NULL, import, dropbox);
        stored = dropbox->importing = errno == 0;
    }
    return stored || give_up(dropbox, err);
}

int dropbox_fd(const dropbox_t *dropbox)
{
    return dropbox->delivery.fd;
}

show_t *dropbox_take(dropbox_t *dropbox, failure_t *err)
{
    pthread_join(dropbox->thread, NULL);
    dropbox->importing = false;
    show_t *show = delivery_take(&dropbox->delivery, err);

    /* Our folder, and a line and column, mean nothing to whoever dropped the file. */
    const char *cause = show ? NULL : strstr(err->message, ":1:1: ");
    if (cause)
        failure_set(err, "%s: %s", path_leaf(dropbox->path), cause + strlen(":1:1: "));
    dropbox_abandon(dropbox);
    return show;
}
