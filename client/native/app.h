/* The native viewer: app.c runs its loop, and events.c reads its keyboard and mouse. */
#ifndef CLIENT_NATIVE_APP_H
#define CLIENT_NATIVE_APP_H

#include "client/native/client.h"
#include "client/native/hud.h"
#include "client/native/window.h"
#include "client/render/renderer.h"

typedef struct {
    link_t link;
    window_options_t window;
    const char *screenshot; /* or NULL */
    bool overlay;
    wall_t wall;
} app_options_t;

typedef struct {
    const app_options_t *options;
    window_t window;
    client_t client;
    renderer_t *renderer;
    hud_t hud;

    governor_t governor;
    double moved_s; /* when the picture last changed */
    bool coarse;    /* it was not drawn at its best */
    uint32_t drawn_serial, titled_serial;
    bool damaged; /* the window must be drawn again, though the picture is the same */
    double mouse_moved_s;
    uint32_t modifiers; /* as of the event in hand: SDL's own are as of the last in its queue */
    bool key_spent;     /* the last key was a repeat or the scene's, so its text means nothing */
    bool quitting;
} app_t;

/* Returns when the window is closed, or the screenshot is saved. */
bool app_run(const app_options_t *options, failure_t *err);

void app_handle_event(app_t *app, const SDL_Event *event, double now_s);

#endif
