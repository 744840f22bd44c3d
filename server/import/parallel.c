#include "server/import/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MAX_HELPERS = 7 };

typedef struct {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} queue_t;

static void *drain(void *argument)
{
    queue_t *queue = argument;
    for (size_t index; (index = queue->next++) < queue->count;)
        queue->work(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    queue_t queue = {work, context, count, 0};
    pthread_t helpers[MAX_HELPERS];
    size_t started = 0;
    while (started < MAX_HELPERS && started + 1 < count &&
           (long)started + 1 < sysconf(_SC_NPROCESSORS_ONLN) &&
           pthread_create(&helpers[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
