#include "server/files/reloader.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/host/file.h"

/* Editors save in several steps: wait this long after the last. */
enum { SETTLE_MS = 15 };

typedef struct {
    int folder; /* an inotify watch */
    char *path;
} watch_t;

struct reloader {
    show_source_t source;
    delivery_t *delivery;
    int inotify, stop;
    pthread_t thread;
    /* These two are the thread's own. */
    buffer_t paths;   /* as show_load() last gave them */
    buffer_t watches; /* watch_t */
};

static void forget_watches(reloader_t *reloader)
{
    for (size_t i = 0; i < BUFFER_COUNT(&reloader->watches, watch_t); i++)
        free(BUFFER_ITEMS(&reloader->watches, watch_t)[i].path);
    buffer_free(&reloader->watches);
}

/* The folder is watched, because an editor that saves by renaming replaces the file itself. */
static bool watch_entry(reloader_t *reloader, const char *path)
{
    char *folder = path_folder(path);
    int id = inotify_add_watch(reloader->inotify, folder, IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE);
    free(folder);
    if (id >= 0)
        *BUFFER_PUSH(&reloader->watches, watch_t) = (watch_t){id, path_format("%s", path)};
    return id >= 0;
}

/* The file may be a link, and its folder may be replaced, as by a checkout. */
static bool watch(reloader_t *reloader, const char *path)
{
    char *folder = path_folder(path);
    char *linked_to = realpath(path, NULL);
    watch_entry(reloader, folder);
    if (linked_to)
        watch_entry(reloader, linked_to);
    free(folder);
    free(linked_to);
    return watch_entry(reloader, path);
}

/* Returns false if the first path, the scene's own, cannot be watched. */
static bool watch_all(reloader_t *reloader)
{
    const buffer_t *paths = &reloader->paths;
    forget_watches(reloader);
    for (size_t at = 0; at < paths->size; at += strlen(paths->data + at) + 1) {
        if (!watch(reloader, paths->data + at) && at == 0)
            return false;
    }
    return true;
}

/* A new link or folder is complete at once, but a new file only when it is closed. */
static bool is_complete(const char *path, const struct inotify_event *event)
{
    struct stat status;
    return !(event->mask & IN_CREATE) || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_watched(const reloader_t *reloader, const struct inotify_event *event)
{
    for (size_t i = 0; event->len > 0 && i < BUFFER_COUNT(&reloader->watches, watch_t); i++) {
        const watch_t *watched = &BUFFER_ITEMS(&reloader->watches, watch_t)[i];
        if (watched->folder == event->wd && strcmp(path_leaf(watched->path), event->name) == 0)
            return is_complete(watched->path, event);
    }
    return event->mask & IN_Q_OVERFLOW;
}

static bool read_events(const reloader_t *reloader)
{
    _Alignas(struct inotify_event) char events[8192];
    bool saved = false;
    for (ssize_t size; (size = read(reloader->inotify, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            saved = saved || is_watched(reloader, event);
            at += sizeof *event + event->len;
        }
    }
    return saved;
}

static void reload(reloader_t *reloader)
{
    /* Before loading too, or a save into a new folder could fall between loading and watching. */
    watch_all(reloader);
    buffer_truncate(&reloader->paths, 0);
    delivery_load(reloader->delivery, reloader->source, &reloader->paths);
    watch_all(reloader);
}

static void *run(void *argument)
{
    reloader_t *reloader = argument;
    struct pollfd waits[] = {{reloader->stop, POLLIN, 0}, {reloader->inotify, POLLIN, 0}};
    while (poll(waits, 2, -1) < 0 || !waits[0].revents) {
        if (!read_events(reloader))
            continue;
        while (poll(waits, 1, SETTLE_MS) == 0 && read_events(reloader))
            continue;
        reload(reloader);
    }
    return NULL;
}

static void release(reloader_t *reloader)
{
    forget_watches(reloader);
    buffer_free(&reloader->paths);
    close(reloader->inotify);
    close(reloader->stop);
    free(reloader);
}

reloader_t *reloader_create(show_source_t source, const buffer_t *paths, delivery_t *delivery,
                            failure_t *err)
{
    reloader_t *reloader = memory_alloc(1, sizeof *reloader);
    *reloader = (reloader_t){
        .source = source,
        .delivery = delivery,
        .stop = eventfd(0, EFD_CLOEXEC),
    };
    buffer_append(&reloader->paths, paths->data, paths->size);
    reloader->inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (reloader->inotify >= 0 && delivery->fd >= 0 && reloader->stop >= 0 && watch_all(reloader)) {
        errno = pthread_create(&reloader->thread, NULL, run, reloader);
        if (errno == 0)
            return reloader;
    }
    failure_set(err, "cannot watch %s, so saving it will not reload it: %s", source.scene,
                strerror(errno));
    release(reloader);
    return NULL;
}

void reloader_destroy(reloader_t *reloader)
{
    if (!reloader)
        return;
    eventfd_write(reloader->stop, 1);
    pthread_join(reloader->thread, NULL);
    release(reloader);
}
