#include "client/native/app.h"

#include <stdio.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/monotonic.h"

#define SCREENSHOT_PATIENCE_S 10.0 /* for a server that does not answer */
#define CURSOR_LINGER_S 2.0
#define SMOOTH_INTERVAL_S (1.0 / 60) /* nothing is given up for a higher rate than this */
#define RESTING_S 0.2

static void wake_main_thread(void *context)
{
    (void)context;
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

static void upload_picture(void *context, const char *asset, GLint format)
{
    const network_event_t *picture = client_picture(context, asset);
    if (picture)
        glTexImage2D(GL_TEXTURE_2D, 0, format, picture->width, picture->height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, picture->bytes.data);
}

static void update_title(app_t *app, const frame_t *frame)
{
    if (!frame || frame->scene_serial == app->titled_serial)
        return;
    app->titled_serial = frame->scene_serial;
    const scene_t *scene = frame->pose->scene;
    char title[512];
    snprintf(title, sizeof title, "%s%sScenecast", scene_text(scene, scene->header->title),
             scene->header->title ? " - " : "");
    SDL_SetWindowTitle(app->window.handle, title);
}

/* Of the governor's qualities; or -1 if what is shown is still right. */
static int choose_level(app_t *app, bool stale, double now_s)
{
    if (!stale) {
        governor_rest(&app->governor);
        return app->coarse && now_s > app->moved_s + RESTING_S ? 0 : -1;
    }
    app->moved_s = now_s;
    governor_count(&app->governor,
                   maths_max(window_frame_interval(&app->window), SMOOTH_INTERVAL_S), now_s);
    return app->governor.level;
}

/* Returns false if the last picture is still right. */
static bool draw(app_t *app, double now_s)
{
    window_t *window = &app->window;
    viewer_t *viewer = app->client.viewer;
    bool stale = window_fit(window) || app->damaged;
    bool tile = app->options->wall.columns > 0;
    screen_t own = {(float)window->width, (float)window->height,
                    .projected = window_is_fullscreen(window), .bare = !app->options->overlay};
    hud_screen_t screen = {viewer_set_screen(viewer, own)};
    screen.pointing = !tile && (!own.projected || now_s < app->mouse_moved_s + CURSOR_LINGER_S);
    screen.prompt = app->client.drop.prompt.message;
    SDL_ShowCursor(screen.pointing);
    if (app->options->overlay)
        stale |= hud_update(&app->hud, viewer, screen, now_s);

    own.top = (float)app->hud.top;
    own.bottom = (float)app->hud.bottom;
    viewer_set_screen(viewer, own);
    const frame_t *frame = viewer_frame(viewer, now_s);
    uint32_t serial = frame ? frame->serial : 0;
    stale |= serial != app->drawn_serial;
    update_title(app, frame);
    if (app->options->overlay)
        stale |= hud_follow_frame(&app->hud, viewer, now_s);
    int level = choose_level(app, stale, now_s);
    if (level < 0)
        return false;
    app->drawn_serial = serial;
    app->damaged = false;
    app->coarse = level > 0;
    const canvas_t *canvas = window_canvas(window, governor_qualities[level]);
    renderer_draw(app->renderer, frame, canvas->framebuffer, canvas->width, canvas->height);
    window_resolve(window, canvas);
    if (app->options->overlay)
        hud_draw(&app->hud);
    return true;
}

/* Handles events until a time, or until there has been one. */
static void wait_for_events(app_t *app, double until_s)
{
    double wait_ms = maths_clamp(ceil((until_s - monotonic_s()) * 1000), 0, 1000);
    SDL_Event event;
    for (int more = SDL_WaitEventTimeout(&event, (int)wait_ms); more; more = SDL_PollEvent(&event))
        app_handle_event(app, &event, monotonic_s());
}

static bool check_link(const app_t *app, failure_t *err)
{
    /* Nobody is there to start a tile again, and its scene may be the next one served. */
    bool patient = app->options->wall.columns && !app->options->screenshot;
    if (patient || viewer_status(app->client.viewer) != VIEWER_CONNECTING)
        return true;
    if (app->client.distrusted)
        return fail(err, "cannot trust %s: %s", app->options->link.authority,
                    app->client.trouble.message);
    if (app->client.wrong_link)
        return fail(err, "the server at %s has no scene at this link; check its room code",
                    app->options->link.authority);
    return true;
}

static bool run_window(app_t *app, failure_t *err)
{
    double frame_due_s = 0;
    bool complained = false;
    while (!app->quitting && check_link(app, err)) {
        double due_s = client_step(&app->client);
        const char *trouble = app->client.trouble.message;
        if (trouble[0] && !complained)
            fprintf(stderr, "scenecast-view: no connection to %s (%s); trying again\n",
                    app->options->link.authority, trouble);
        complained = trouble[0];

        double now_s = monotonic_s();
        if (now_s >= frame_due_s) {
            /* Waiting for the display's refresh can fail, so we pace frames too: a little faster
             * than it, so as never to be the reason for missing one. */
            frame_due_s = now_s + 0.9 * window_frame_interval(&app->window);
            if (draw(app, now_s))
                window_show(&app->window);
        }
        wait_for_events(app, maths_min(due_s, frame_due_s));
    }
    return app->quitting;
}

static bool run_screenshot(app_t *app, failure_t *err)
{
    client_t *client = &app->client;
    double deadline_s = monotonic_s() + SCREENSHOT_PATIENCE_S;
    for (;;) {
        double due_s = client_step(client);
        if (viewer_status(client->viewer) == VIEWER_LIVE)
            break;
        if (!check_link(app, err))
            return false;
        if (app->quitting)
            return fail(err, "stopped before there was a picture");
        if (viewer_has_failed(client->viewer))
            return fail(err, "%s", viewer_text(client->viewer, SLOT_CENTRE, 0));
        bool connected =
            !client->trouble.message[0] && !isnan(viewer_server_time(client->viewer, 0));
        if (!connected && monotonic_s() > deadline_s)
            return fail(err, "no connection to %s (%s)", app->options->link.authority,
                        client->trouble.message[0] ? client->trouble.message : "no answer");
        wait_for_events(app, due_s);
    }
    draw(app, monotonic_s());
    return window_save(&app->window, app->options->screenshot, err);
}

static bool start(app_t *app, failure_t *err)
{
    /* The connection comes first, and is made while the graphics driver loads. */
    SDL_Init(SDL_INIT_EVENTS);
    viewer_options_t options = {.display = true, .lesson_keys = true, .wall = app->options->wall};
    if (!client_init(&app->client, &app->options->link, options, wake_main_thread, NULL, err))
        return false;
    if (app->options->screenshot)
        viewer_want_detail(app->client.viewer);
    client_step(&app->client);
    if (!window_open(&app->window, &app->options->window, err))
        return false;
    client_step(&app->client);

    char log[GL_LOG_BYTES];
    app->renderer = renderer_create((image_source_t){upload_picture, &app->client}, log);
    return (app->renderer && hud_init(&app->hud, log)) ||
           fail(err, "the graphics driver refused a shader: %s", log);
}

bool app_run(const app_options_t *options, failure_t *err)
{
    app_t *app = memory_alloc(1, sizeof *app);
    app->options = options;
    app->damaged = true;
    bool done =
        start(app, err) && (options->screenshot ? run_screenshot(app, err) : run_window(app, err));
    client_free(&app->client);
    hud_free(&app->hud);
    renderer_destroy(app->renderer);
    window_close(&app->window);
    free(app);
    return done;
}
