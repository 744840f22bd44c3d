/* Real native clients without their windows, run together on one thread. */
#ifndef TESTS_BENCH_LIB_SCREENS_H
#define TESTS_BENCH_LIB_SCREENS_H

#include "client/native/client.h"

enum { SCREENS_MAX = 64 };

/* It must stay where it is until it is freed. */
typedef struct {
    client_t clients[SCREENS_MAX];
    size_t count;
    int news; /* an eventfd */
} screens_t;

void screens_init(screens_t *screens);
void screens_free(screens_t *screens);

/* The new viewer starts to connect at the next step. */
viewer_t *screens_add(screens_t *screens, const link_t *link, bool display);
viewer_t *screens_add_viewer(screens_t *screens, const link_t *link, viewer_options_t options);

/* Waits for news, but not past a monotonic time. */
void screens_wait(const screens_t *screens, double until_s);

/* Waits likewise, and lets every client do what is due. */
void screens_step(screens_t *screens, double until_s);

/* Steps until that time. */
void screens_run(screens_t *screens, double until_s);

/* Steps until every viewer has a picture. */
void screens_await_pictures(screens_t *screens);

#endif
