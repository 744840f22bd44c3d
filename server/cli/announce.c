#include "server/cli/announce.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/json_writer.h"
#include "server/cli/terminal.h"

static void announce_json(const pass_t *pass)
{
    char link[LINK_BYTES];
    buffer_t line = {0};
    json_begin_object(&line, NULL);
    format_link(pass, false, link);
    json_put_string(&line, "join", link);
    format_link(pass, true, link);
    json_put_string(&line, "present", link);
    json_put_string(&line, "key", pass->key);
    json_end_object(&line);
    puts(line.data);
    buffer_free(&line);
}

/* The command names the room in full, so it works from any folder and beside other servers. */
static void print_link_command(const options_t *options)
{
    const char *scene = options->scene ? options->scene : DEFAULT_LESSON;
    char *file = show_is_lesson(scene) ? NULL : realpath(scene, NULL);
    char *state = options->state ? realpath(options->state, NULL) : NULL;
    print_shell_word(program_invocation_name);
    fputs(" link ", stdout);
    print_shell_word(file ? file : scene);
    fputs(" --presenter", stdout);
    if (state) {
        fputs(" --state ", stdout);
        print_shell_word(state);
    }
    free(state);
    free(file);
}

/* This terminal may be on the projector, so the key is not shown. */
static void announce_in_words(const options_t *options, const listener_t *listener,
                              const site_t *site, const pass_t *pass, const char *name,
                              double recorded_s)
{
    char link[LINK_BYTES];
    format_link(pass, false, link);
    printf("\nScenecast is %s %s.\n\n", options->action == ACTION_REPLAY ? "replaying" : "showing",
           name);
    if (!getenv("JOURNAL_STREAM")) /* nobody scans a log */
        print_qr_code(link);
    printf("\n  Join:     %s\n", link);
    printf("  Control:  run `");
    print_link_command(options);
    printf("` for the presenter's link\n");
    if (options->nats.urls)
        printf("  Display:  %s/%s/?display on this machine needs no relay\n", site->local_origin,
               pass->code);
    if (listener->others[0] && !options->public_url)
        printf("  Also at:  %s; choose one with --bind\n", listener->others);
    if (options->record) {
        fputs("  Record:   ", stdout);
        print_shell_word(options->record);
        printf(recorded_s > 0 ? ", after the %.0f s that it has\n" : "\n", recorded_s);
    }
    printf("  Stop:     Ctrl-C\n\n");
}

void announce_room(const options_t *options, const listener_t *listener, const site_t *site,
                   const pass_t *pass, const char *name, double recorded_s)
{
    if (options->json)
        announce_json(pass);
    else
        announce_in_words(options, listener, site, pass, name, recorded_s);
    fflush(stdout);
}

void announce_isolation(int port)
{
    fprintf(
        stderr,
        "No other device has connected yet. If phones cannot open the link, the Wi-Fi may have\n"
        "client isolation, which keeps its devices apart; campus and guest networks often do.\n"
        "  - Put this machine on the wired network, which the Wi-Fi can usually reach.\n"
        "  - Or run scenecast on a department's server, and present from a browser.\n"
        "  - Or reach them through a relay, with --nats and --public-url.\n"
        "  - Or, for a small room, have everyone join a phone's hotspot or a travel router.\n"
        "Also check that this machine's firewall allows TCP port %d.\n",
        port);
}
