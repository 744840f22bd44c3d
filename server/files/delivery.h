/* Hands a show that one thread has loaded to the serving thread. */
#ifndef SERVER_FILES_DELIVERY_H
#define SERVER_FILES_DELIVERY_H

#include <pthread.h>

#include "server/files/show.h"

typedef struct {
    int fd; /* readable when there is something to take; negative if it could not be made */
    pthread_mutex_t lock;
    show_t *show;
    failure_t failure;
} delivery_t;

void delivery_init(delivery_t *delivery);
void delivery_free(delivery_t *delivery);

/* Loads and publishes a show, and leaves it, or why there is none, in place of any not yet taken.
 * `paths` is as for show_load(). */
void delivery_load(delivery_t *delivery, show_source_t source, buffer_t *paths);

/* A show, now the caller's, or NULL with the reason: which is empty if there was nothing to take.
 */
show_t *delivery_take(delivery_t *delivery, failure_t *err);

#endif
