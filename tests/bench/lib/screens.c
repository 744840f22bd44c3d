#include "tests/bench/lib/screens.h"

#include <assert.h>
#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "common/base/maths.h"
#include "common/host/monotonic.h"

#define JOIN_PATIENCE_S 30.0

void screens_init(screens_t *screens)
{
    *screens = (screens_t){.news = eventfd(0, EFD_NONBLOCK)};
    if (screens->news < 0)
        err(EXIT_FAILURE, "eventfd");
}

void screens_free(screens_t *screens)
{
    for (size_t i = 0; i < screens->count; i++)
        client_free(&screens->clients[i]);
    close(screens->news);
}

static void notify(void *screens)
{
    eventfd_write(((screens_t *)screens)->news, 1);
}

viewer_t *screens_add_viewer(screens_t *screens, const link_t *link, viewer_options_t options)
{
    assert(screens->count < SCREENS_MAX);
    client_t *client = &screens->clients[screens->count++];
    failure_t why;
    if (!client_init(client, link, options, notify, screens, &why))
        errx(EXIT_FAILURE, "%s", why.message);
    return client->viewer;
}

viewer_t *screens_add(screens_t *screens, const link_t *link, bool display)
{
    return screens_add_viewer(screens, link, (viewer_options_t){.display = display});
}

static double step_all(screens_t *screens)
{
    double due_s = INFINITY;
    for (size_t i = 0; i < screens->count; i++)
        due_s = maths_min(due_s, client_step(&screens->clients[i]));
    return due_s;
}

void screens_wait(const screens_t *screens, double until_s)
{
    double whole_s;
    double fraction_s = modf(maths_max(until_s - monotonic_s(), 0), &whole_s);
    struct timespec wait = {(time_t)whole_s, (long)(fraction_s * 1e9)};
    if (ppoll(&(struct pollfd){screens->news, POLLIN, 0}, 1, &wait, NULL) > 0)
        eventfd_read(screens->news, &(eventfd_t){0});
}

void screens_step(screens_t *screens, double until_s)
{
    screens_wait(screens, maths_min(step_all(screens), until_s));
    step_all(screens);
}

void screens_run(screens_t *screens, double until_s)
{
    while (monotonic_s() < until_s)
        screens_step(screens, until_s);
}

void screens_await_pictures(screens_t *screens)
{
    double until_s = monotonic_s() + JOIN_PATIENCE_S;
    for (size_t i = 0; i < screens->count; i++) {
        while (viewer_status(screens->clients[i].viewer) != VIEWER_LIVE) {
            if (monotonic_s() > until_s)
                errx(EXIT_FAILURE, "no picture came: %s", screens->clients[i].trouble.message);
            screens_step(screens, until_s);
        }
    }
}
