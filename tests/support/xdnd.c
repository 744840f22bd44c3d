/* Usage: xdnd WINDOW URI...
 * Drops files on an X window, as a file manager would, and exits once the window has them. */
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { XDND_VERSION = 5 };

typedef struct {
    Display *display;
    Window source, target;
} drag_t;

static Atom atom(const drag_t *drag, const char *name)
{
    return XInternAtom(drag->display, name, False);
}

/* Every message begins with its source; `words` are the other four. */
static void tell(const drag_t *drag, const char *message, const long words[4])
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = drag->target,
                                .message_type = atom(drag, message),
                                .format = 32,
                                .data.l = {(long)drag->source}}};
    memcpy(&event.xclient.data.l[1], words, 4 * sizeof *words);
    XSendEvent(drag->display, drag->target, False, NoEventMask, &event);
}

static void hand_over(const drag_t *drag, const XSelectionRequestEvent *request, char **uris)
{
    for (int mode = PropModeReplace; *uris; uris++, mode = PropModeAppend) {
        XChangeProperty(drag->display, request->requestor, request->property, request->target, 8,
                        mode, (const unsigned char *)*uris, (int)strlen(*uris));
        XChangeProperty(drag->display, request->requestor, request->property, request->target, 8,
                        PropModeAppend, (const unsigned char *)"\r\n", 2);
    }
    XEvent event = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property,
                                   .time = request->time}};
    XSendEvent(drag->display, request->requestor, False, NoEventMask, &event);
}

int main(int count, char **arguments)
{
    drag_t drag = {.display = count > 2 ? XOpenDisplay(NULL) : NULL};
    if (!drag.display) {
        fputs("usage: xdnd WINDOW URI..., with a display\n", stderr);
        return EXIT_FAILURE;
    }
    drag.target = strtoul(arguments[1], NULL, 0);
    drag.source =
        XCreateSimpleWindow(drag.display, DefaultRootWindow(drag.display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(drag.display, atom(&drag, "XdndSelection"), drag.source, CurrentTime);
    tell(&drag, "XdndEnter", (long[4]){XDND_VERSION << 24, (long)atom(&drag, "text/uri-list")});
    tell(&drag, "XdndPosition", (long[4]){[3] = (long)atom(&drag, "XdndActionCopy")});

    for (XEvent event; XNextEvent(drag.display, &event) == 0;) {
        Atom message = event.type == ClientMessage ? event.xclient.message_type : None;
        if (event.type == SelectionRequest)
            hand_over(&drag, &event.xselectionrequest, arguments + 2);
        else if (message == atom(&drag, "XdndStatus"))
            tell(&drag, "XdndDrop", (long[4]){0});
        else if (message == atom(&drag, "XdndFinished"))
            break;
    }
    XCloseDisplay(drag.display);
    return EXIT_SUCCESS;
}
