#include "server/files/delivery.h"

#include <sys/eventfd.h>
#include <unistd.h>

void delivery_init(delivery_t *delivery)
{
    *delivery = (delivery_t){.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
}

void delivery_free(delivery_t *delivery)
{
    show_destroy(delivery->show);
    close(delivery->fd);
}

/* Returns the show that was there, and leaves its failure. */
static show_t *exchange(delivery_t *delivery, show_t *show, failure_t *failure)
{
    pthread_mutex_lock(&delivery->lock);
    show_t *old_show = delivery->show;
    failure_t old_failure = delivery->failure;
    delivery->show = show;
    delivery->failure = *failure;
    pthread_mutex_unlock(&delivery->lock);
    *failure = old_failure;
    return old_show;
}

void delivery_load(delivery_t *delivery, show_source_t source, buffer_t *paths)
{
    failure_t failure = {0};
    show_t *show = show_load(source, paths, &failure);
    if (show)
        show_publish(show);
    show_destroy(exchange(delivery, show, &failure));
    eventfd_write(delivery->fd, 1);
}

show_t *delivery_take(delivery_t *delivery, failure_t *err)
{
    eventfd_t count;
    eventfd_read(delivery->fd, &count);
    *err = (failure_t){0};
    return exchange(delivery, NULL, err);
}
