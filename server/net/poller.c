#include "server/net/poller.h"

#include <math.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#define LIBRARY_INTERVAL_S 1.0 /* its timeouts and pings are set in whole seconds */

enum { EVENTS_PER_ROUND = 256 };

/* Beside the descriptor, in an event's data. */
#define IS_CONNECTION (UINT64_C(1) << 32)

bool poller_init(poller_t *poller, struct lws_context *context)
{
    *poller = (poller_t){.context = context, .epoll = epoll_create1(EPOLL_CLOEXEC)};
    return poller->epoll >= 0;
}

void poller_free(poller_t *poller)
{
    close(poller->epoll);
    buffer_free(&poller->writers);
    buffer_free(&poller->batch);
}

void poller_add(const poller_t *poller, int fd, bool is_connection)
{
    struct epoll_event event = {EPOLLIN,
                                {.u64 = (uint32_t)fd | (is_connection ? IS_CONNECTION : 0)}};
    epoll_ctl(poller->epoll, EPOLL_CTL_ADD, fd, &event);
}

/* Only for sockets that are full: a system call for every message would undo the saving. */
static void await_room(const poller_t *poller, int fd, bool awaited)
{
    struct epoll_event event = {EPOLLIN | (awaited ? EPOLLOUT : 0),
                                {.u64 = (uint32_t)fd | IS_CONNECTION}};
    epoll_ctl(poller->epoll, EPOLL_CTL_MOD, fd, &event);
}

static void add_writer(poller_t *poller, int fd)
{
    size_t count = BUFFER_COUNT(&poller->writers, struct pollfd);
    if (count == 0 || BUFFER_ITEMS(&poller->writers, struct pollfd)[count - 1].fd != fd)
        *BUFFER_PUSH(&poller->writers, struct pollfd) = (struct pollfd){fd, POLLOUT, 0};
}

void poller_want_write(poller_t *poller, struct lws *wsi)
{
    lws_callback_on_writable(wsi);
    add_writer(poller, lws_get_socket_fd(wsi));
}

static void serve_writer(poller_t *poller, const struct pollfd *writer)
{
    if (writer->revents == 0)
        await_room(poller, writer->fd, true);
    if (writer->revents != POLLOUT)
        return; /* a broken connection shows up among the readers */

    poller->wrote = false;
    lws_service_fd(poller->context, &(struct pollfd){writer->fd, POLLOUT, POLLOUT});
    if (poller->wrote)
        return;
    /* The library took the turn, for a control frame or the rest of a message, and may want more.
     */
    poller->library_due_s = -INFINITY;
    if (poll(&(struct pollfd){writer->fd, POLLOUT, 0}, 1, 0) == 0)
        await_room(poller, writer->fd, true);
}

/* Returns whether there were any. */
static bool serve_writers(poller_t *poller)
{
    buffer_t batch = poller->writers;
    poller->writers = poller->batch;
    poller->batch = batch;
    buffer_truncate(&poller->writers, 0);

    struct pollfd *writers = BUFFER_ITEMS(&batch, struct pollfd);
    size_t count = BUFFER_COUNT(&batch, struct pollfd);
    for (size_t first = 0; first < count; first += EVENTS_PER_ROUND) {
        size_t end = first + EVENTS_PER_ROUND < count ? first + EVENTS_PER_ROUND : count;
        poll(writers + first, end - first, 0);
        for (size_t i = first; i < end; i++)
            serve_writer(poller, &writers[i]);
    }
    return count > 0;
}

static void serve_readers(poller_t *poller, int wait_ms)
{
    struct epoll_event events[EVENTS_PER_ROUND];
    int count = epoll_wait(poller->epoll, events, EVENTS_PER_ROUND, wait_ms);
    for (int i = 0; i < count; i++) {
        int fd = (int)(uint32_t)events[i].data.u64;
        if (events[i].events & EPOLLOUT)
            await_room(poller, fd, false);
        /* Linux gives poll and epoll the same bits. */
        short news = (short)(events[i].events & (EPOLLIN | EPOLLHUP | EPOLLERR));
        if (news)
            lws_service_fd(poller->context, &(struct pollfd){fd, POLLIN, news});
        /* The library answers pings and closes by itself, so any reading may need a write. */
        if (events[i].data.u64 & IS_CONNECTION)
            add_writer(poller, fd);
    }
}

void poller_serve(poller_t *poller, bool only_websockets, double now_s)
{
    /* Writing may have given the caller more to plan, so it is not followed by a wait. */
    bool may_wait = !serve_writers(poller);
    bool has_unread_input = lws_service_adjust_timeout(poller->context, 1, 0) == 0;
    if (only_websockets && !has_unread_input && now_s < poller->library_due_s) {
        serve_readers(poller, may_wait ? (int)ceil((poller->library_due_s - now_s) * 1000) : 0);
        return;
    }
    lws_service(poller->context, may_wait && !only_websockets ? 0 : -1);
    poller->library_due_s = only_websockets ? now_s + LIBRARY_INTERVAL_S : -INFINITY;
}
