#include "client/native/app.h"
#include "common/state/keys.h"

static uint32_t chord_of(Uint16 held)
{
    return (held & KMOD_SHIFT ? CHORD_SHIFT : 0U) | (held & KMOD_ALT ? CHORD_ALT : 0U);
}

static bool press(app_t *app, input_kind_t kind, const char *name, bool down, double now_s)
{
    input_t input = {.kind = kind, .down = down};
    SDL_strlcpy(input.name, name, sizeof input.name);
    return viewer_input(app->client.viewer, &input, now_s);
}

/* The window's own keys. Escape never quits: a clicker sends it. */
static void on_shortcut(app_t *app, const SDL_Keysym *key, bool commanded)
{
    viewer_t *viewer = app->client.viewer;
    bool digit = key->scancode >= SDL_SCANCODE_1 && key->scancode <= SDL_SCANCODE_9;
    if (key->sym == SDLK_F11 || (key->sym == SDLK_f && !commanded))
        window_set_fullscreen(&app->window, !window_is_fullscreen(&app->window));
    else if (commanded && (key->sym == SDLK_q || key->sym == SDLK_w))
        app->quitting = true;
    else if (commanded && digit && viewer_is_presenter(viewer))
        viewer_choose_lesson(viewer, key->scancode - SDL_SCANCODE_1);
}

/* Returns whether the key answered a question about a dropped file. */
static bool answer_drop(client_t *client, SDL_Keycode key)
{
    bool yes = key == SDLK_RETURN || key == SDLK_KP_ENTER;
    if (client->drop.phase == DROP_IDLE || (!yes && key != SDLK_ESCAPE))
        return false;
    if (yes && client->drop.phase == DROP_ASKING)
        drop_confirm(&client->drop, client->transfers);
    else
        drop_dismiss(&client->drop);
    return true;
}

/* The scene has the next claim on a key, unless Ctrl or Command is down. */
static void on_key(app_t *app, const SDL_KeyboardEvent *event, double now_s)
{
    const SDL_Keysym *key = &event->keysym;
    const char *code = (int)key->scancode < KEY_USAGE_COUNT ? key_codes[key->scancode] : NULL;
    bool down = event->type == SDL_KEYDOWN;
    bool commanded = down && key->mod & (KMOD_CTRL | KMOD_GUI);
    app->modifiers = chord_of(key->mod);
    app->key_spent = event->repeat || (down && answer_drop(&app->client, key->sym)) ||
                     (code && !commanded && press(app, INPUT_KEY, code, down, now_s));
    if (down && !app->key_spent)
        on_shortcut(app, key, commanded);
}

static void send_pointer(app_t *app, pointer_phase_t phase, Uint8 button, int x, int y,
                         double now_s)
{
    int width;
    SDL_GetWindowSize(app->window.handle, &width, NULL);
    pointer_t pointer = {phase, 0, (double)x / width, (double)y / width,
                         (button - (uint32_t)SDL_BUTTON_LEFT) | app->modifiers};
    viewer_pointer(app->client.viewer, &pointer, now_s);
}

static void release_button(app_t *app, double now_s)
{
    if (app->hud.pressed[0])
        press(app, INPUT_BUTTON, app->hud.pressed, false, now_s);
    app->hud.pressed[0] = '\0';
}

static void on_click(app_t *app, const SDL_MouseButtonEvent *event, double now_s)
{
    if (event->button > SDL_BUTTON_RIGHT)
        return;
    if (event->type == SDL_MOUSEBUTTONUP) {
        if (event->button == SDL_BUTTON_LEFT)
            release_button(app, now_s);
        send_pointer(app, POINTER_UP, event->button, event->x, event->y, now_s);
        return;
    }
    int width;
    SDL_GetWindowSize(app->window.handle, &width, NULL);
    const char *name = hud_button_at(&app->hud, event->x * app->window.width / width,
                                     event->y * app->window.width / width);
    if (name && viewer_is_roaming(app->client.viewer)) {
        viewer_follow(app->client.viewer, now_s);
    } else if (name && event->button == SDL_BUTTON_LEFT) {
        SDL_strlcpy(app->hud.pressed, name, sizeof app->hud.pressed);
        press(app, INPUT_BUTTON, name, true, now_s);
    } else {
        send_pointer(app, POINTER_DOWN, event->button, event->x, event->y, now_s);
    }
}

void app_handle_event(app_t *app, const SDL_Event *event, double now_s)
{
    viewer_t *viewer = app->client.viewer;
    switch (event->type) {
    case SDL_QUIT:
        app->quitting = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        on_key(app, &event->key, now_s);
        break;
    case SDL_TEXTINPUT: /* layouts put the question mark on different keys */
        if (!app->key_spent && SDL_strcmp(event->text.text, "?") == 0)
            viewer_toggle_help(viewer);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        on_click(app, &event->button, now_s);
        break;
    case SDL_MOUSEMOTION:
        app->mouse_moved_s = now_s;
        send_pointer(app, POINTER_MOVE, SDL_BUTTON_LEFT, event->motion.x, event->motion.y, now_s);
        break;
    case SDL_MOUSEWHEEL:
        viewer_input(
            viewer,
            &(input_t){.kind = INPUT_WHEEL, .dy = -event->wheel.preciseY, .chord = app->modifiers},
            now_s);
        break;
    case SDL_DROPFILE:
        drop_add(&app->client.drop, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_DROPTEXT:
        SDL_free(event->drop.file);
        break;
    case SDL_DROPCOMPLETE:
        drop_ask(&app->client.drop, viewer_is_presenter(viewer));
        SDL_RaiseWindow(app->window.handle); /* the keyboard was the file manager's */
        break;
    case SDL_WINDOWEVENT:
        app->damaged = true;
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            release_button(app, now_s);
            viewer_input(viewer, &(input_t){.kind = INPUT_BLUR}, now_s);
        }
        break;
    default:
        break;
    }
}
