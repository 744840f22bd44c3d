/* The command line of `scenecast-view`. */
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>

#include "client/native/app.h"
#include "common/base/version.h"

enum { EXIT_USAGE = 2, MAX_SIDE = 16384 };

static const char help[] =
    "Shows a Scenecast server's scene in a window.\n"
    "\n"
    "  scenecast-view LINK [options]\n"
    "\n"
    "LINK is the link that the server printed. With the presenter's link, the window\n"
    "controls the scene. A LINK of - is read from standard input, which keeps the\n"
    "presenter's key out of process lists.\n"
    "\n"
    "  --fullscreen        fill the display; F11 switches\n"
    "  --size WxH          the window's size (1280x720)\n"
    "  --monitor N         open on this monitor, counted from 0\n"
    "  --tile COLSxROWS:COL,ROW\n"
    "                      be one screen of a wall, counted from 0 at the top left\n"
    "  --bezel PERCENT     the gap between a wall's pictures, against one's width\n"
    "  --yaw DEGREES       make the wall a panorama, with this angle between columns\n"
    "  --screenshot F.png  save the first complete frame and exit; needs no display\n"
    "  --no-overlay        draw the scene alone, with no text or buttons\n"
    "  --ca F              for an https link, trust the certificates in this PEM file\n"
    "  --help, --version\n"
    "\n"
    "In the window, ? lists the controls, Ctrl+1 to Ctrl+9 switch the presenter's\n"
    "lesson, and Ctrl+Q quits.\n";

static bool read_size(const char *text, window_options_t *window, failure_t *err)
{
    char *end;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        return fail(err, "--size: expected WxH such as 1280x720, each up to %d, got \"%s\"",
                    MAX_SIDE, text);
    window->width = (int)width;
    window->height = (int)height;
    return true;
}

static bool read_monitor(const char *text, window_options_t *window, failure_t *err)
{
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < 0 || number > SHRT_MAX)
        return fail(err, "--monitor: expected a number from 0, got \"%s\"", text);
    window->monitor = (int)number;
    return true;
}

static bool read_link(const char *argument, link_t *link, failure_t *err)
{
    char line[2 * LINK_MAX_BYTES];
    if (strcmp(argument, "-") != 0)
        return link_parse(argument, link, err);
    if (!fgets(line, sizeof line, stdin))
        return fail(err, "there is no link on standard input");
    return link_parse(line, link, err);
}

/* Sets `*answer` where the options only ask for some text. */
static bool read_options(int count, char **arguments, app_options_t *options, const char **answer,
                         failure_t *err)
{
    static const struct option flags[] = {
        {"fullscreen", no_argument, NULL, 'f'},       {"size", required_argument, NULL, 's'},
        {"screenshot", required_argument, NULL, 'S'}, {"no-overlay", no_argument, NULL, 'n'},
        {"monitor", required_argument, NULL, 'm'},    {"tile", required_argument, NULL, 't'},
        {"bezel", required_argument, NULL, 'b'},      {"yaw", required_argument, NULL, 'y'},
        {"ca", required_argument, NULL, 'c'},         {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},          {0},
    };
    const char *values[CHAR_MAX] = {0}; /* by letter */
    /* With no short options, an error is always about a whole argument, and never the link. */
    for (int letter; (letter = getopt_long_only(count, arguments, ":", flags, NULL)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            *answer = letter == 'h' ? help : "scenecast-view " SCENECAST_VERSION "\n";
            return true;
        }
        if (letter == '?' || letter == ':')
            return fail(err, letter == '?' ? "unknown option %s" : "%s needs a value",
                        arguments[optind - 1]);
        values[letter] = optarg;
        options->window.fullscreen |= letter == 'f';
        options->overlay &= letter != 'n';
    }
    const char *problem = wall_parse(values['t'], values['b'], values['y'], &options->wall);
    if (problem)
        return fail(err, "--%s", problem);
    if ((values['s'] && !read_size(values['s'], &options->window, err)) ||
        (values['m'] && !read_monitor(values['m'], &options->window, err)))
        return false;
    options->screenshot = values['S'];
    options->window.unseen = options->screenshot != NULL;
    if (count - optind != 1)
        return fail(err, "expected one LINK, got %d", count - optind);
    if (!read_link(arguments[optind], &options->link, err))
        return false;
    options->link.authorities = values['c'];
    return !values['c'] || options->link.secure ||
           fail(err, "--ca is for a link that begins with https://");
}

int main(int count, char **arguments)
{
    app_options_t options = {.window = {.width = 1280, .height = 720}, .overlay = true};
    const char *answer = NULL;
    failure_t err;
    if (!read_options(count, arguments, &options, &answer, &err)) {
        fprintf(stderr, "scenecast-view: %s\nTry `scenecast-view --help`.\n", err.message);
        return EXIT_USAGE;
    }
    if (answer)
        return fputs(answer, stdout) == EOF;

    signal(SIGPIPE, SIG_IGN);
    if (app_run(&options, &err))
        return EXIT_SUCCESS;
    fprintf(stderr, "scenecast-view: %s\n", err.message);
    return EXIT_FAILURE;
}
