#include "server/files/scribe.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "common/base/memory.h"

typedef struct errand {
    chore_fn *chore;
    void *context;
    char *bytes;
    size_t size;
    STAILQ_ENTRY(errand) link;
} errand_t;

struct scribe {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t posted;
    STAILQ_HEAD(, errand) errands;
    size_t backlog;
    bool closing;
};

static void *work(void *argument)
{
    scribe_t *scribe = argument;
    pthread_mutex_lock(&scribe->lock);
    while (!scribe->closing || !STAILQ_EMPTY(&scribe->errands)) {
        errand_t *errand = STAILQ_FIRST(&scribe->errands);
        if (!errand) {
            pthread_cond_wait(&scribe->posted, &scribe->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&scribe->errands, link);
        pthread_mutex_unlock(&scribe->lock);
        errand->chore(errand->context, errand->bytes, errand->size);
        free(errand->bytes);
        pthread_mutex_lock(&scribe->lock);
        scribe->backlog -= errand->size;
        free(errand);
    }
    pthread_mutex_unlock(&scribe->lock);
    return NULL;
}

scribe_t *scribe_create(void)
{
    scribe_t *scribe = memory_alloc(1, sizeof *scribe);
    *scribe = (scribe_t){.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&scribe->errands);
    if (pthread_create(&scribe->thread, NULL, work, scribe) != 0)
        abort(); /* out of memory */
    return scribe;
}

void scribe_destroy(scribe_t *scribe)
{
    pthread_mutex_lock(&scribe->lock);
    scribe->closing = true;
    pthread_cond_signal(&scribe->posted);
    pthread_mutex_unlock(&scribe->lock);
    pthread_join(scribe->thread, NULL);
    free(scribe);
}

/* Takes over the bytes. */
static void enqueue(scribe_t *scribe, chore_fn *chore, void *context, char *bytes, size_t size)
{
    errand_t *errand = memory_alloc(1, sizeof *errand);
    *errand = (errand_t){chore, context, NULL, size};
    errand->bytes = bytes;
    pthread_mutex_lock(&scribe->lock);
    STAILQ_INSERT_TAIL(&scribe->errands, errand, link);
    scribe->backlog += size;
    pthread_cond_signal(&scribe->posted);
    pthread_mutex_unlock(&scribe->lock);
}

void scribe_post(scribe_t *scribe, chore_fn *chore, void *context, const void *bytes, size_t size)
{
    enqueue(scribe, chore, context, memory_copy(bytes, size), size);
}

void scribe_post_named(scribe_t *scribe, chore_fn *chore, void *context, const char *name,
                       const buffer_t *contents)
{
    buffer_t bytes = {0};
    buffer_list_text(&bytes, name);
    buffer_append(&bytes, contents->data, contents->size);
    enqueue(scribe, chore, context, bytes.data, bytes.size);
}

size_t scribe_backlog(scribe_t *scribe)
{
    pthread_mutex_lock(&scribe->lock);
    size_t backlog = scribe->backlog;
    pthread_mutex_unlock(&scribe->lock);
    return backlog;
}
