#include "server/cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/model/format.h"
#include "server/compile/suggest.h"

enum { DEFAULT_PORT = 8080, MAX_PORT = 65535, DEFAULT_CACHE_MB = 512, MAX_CACHE_MB = 1 << 20 };

const char options_help[] =
    "Scenecast shows one live 3D scene on every screen in the room.\n"
    "\n"
    "  scenecast [SCENE] [options]           serve a scene and print its link\n"
    "  scenecast check SCENE [--json]        look for mistakes in a scene\n"
    "  scenecast link [SCENE] [--presenter]  print a server's link again\n"
    "  scenecast replay FILE [options]       serve a recording\n"
    "  scenecast export SCENE|FILE DIR       write a scene or a recording for any web host\n"
    "  scenecast relay --nats URL [options]  serve other machines' rooms to their audiences\n"
    "\n"
    "SCENE is a built-in lesson (table, turntable, mobile, lookat, hat or keys), a scene file,\n"
    "or a model: " MODEL_EXTENSIONS ". Without one it is table.\n"
    "\n"
    "  --port N        listen on this port (8080); 0 takes any free one\n"
    "  --bind ADDRESS  listen on this address alone\n"
    "  --public-url URL\n"
    "                  the address to put in links, such as a proxy's\n"
    "  --cert F --cert-key F\n"
    "                  serve HTTPS, with this certificate chain and its key\n"
    "  --up y|z        which axis of a model is up, where its file does not say (y)\n"
    "  --window        also open a presenter's window\n"
    "  --record FILE   add everything that is shown to this recording\n"
    "  --state DIR     keep the links and the lecture's place here (~/.local/state/scenecast)\n"
    "  --fresh         start over, with new links; the old ones stop working\n"
    "  --json          print the links and the key as one line of JSON\n"
    "  --nats URL      reach the audience through relays on this NATS server\n"
    "  --nats-creds F  log in with user:password, a token or a .creds file\n"
    "  --nats-ca F     trust these certificates for it\n"
    "  --nats-space S  keep the room in this space of subjects (the user's name)\n"
    "  --cache MB      with relay: keep this much of models and pictures (512)\n"
    "  --presenter     with link: print the link that controls the scene\n"
    "  --help, --version\n";

static const struct option flags[] = {
    {"port", required_argument, NULL, 'p'},    {"up", required_argument, NULL, 'u'},
    {"bind", required_argument, NULL, 'b'},    {"state", required_argument, NULL, 's'},
    {"record", required_argument, NULL, 'r'},  {"public-url", required_argument, NULL, 'U'},
    {"cert", required_argument, NULL, 'c'},    {"cert-key", required_argument, NULL, 'k'},
    {"nats", required_argument, NULL, 'n'},    {"nats-creds", required_argument, NULL, 'C'},
    {"nats-ca", required_argument, NULL, 'A'}, {"nats-space", required_argument, NULL, 'S'},
    {"cache", required_argument, NULL, 'm'},   {"fresh", no_argument, NULL, 'f'},
    {"window", no_argument, NULL, 'w'},        {"json", no_argument, NULL, 'j'},
    {"presenter", no_argument, NULL, 'P'},     {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},       {0},
};

static const struct {
    const char *word, *flags;
    int fewest, most; /* words after it */
    const char *operands;
} actions[] = {
    [ACTION_SERVE] = {"serving", "pbsfwjUcknCASur", 0, 1, "SCENE"},
    [ACTION_CHECK] = {"check", "ju", 1, 1, "SCENE"},
    [ACTION_LINK] = {"link", "Ps", 0, 1, "SCENE"},
    [ACTION_REPLAY] = {"replay", "pbsfwjUcknCAS", 1, 1, "FILE"},
    [ACTION_EXPORT] = {"export", "su", 2, 2, "SCENE or recording, and a DIR"},
    [ACTION_RELAY] = {"relay", "pbsjUcknCAm", 0, 0, "SCENE"},
};

static bool read_whole(const char *flag, int min, int max, int *out, failure_t *err)
{
    char *end;
    long number = strtol(optarg, &end, 10);
    if (end == optarg || *end || number < min || number > max)
        return fail(err, "%s: expected %d to %d, got \"%s\"", flag, min, max, optarg);
    *out = (int)number;
    return true;
}

static bool refuse_unknown(const char *argument, failure_t *err)
{
    suggestion_t near = {.typed = argument};
    for (const struct option *flag = flags; flag->name; flag++) {
        char spelt[32];
        snprintf(spelt, sizeof spelt, "--%s", flag->name);
        suggestion_consider(&near, spelt);
    }
    return fail(err, "unknown option %s%s", argument, near.text);
}

/* Other users can read our arguments, so a password does not stay there while a model loads. */
static bool take_nats_urls(options_t *options, failure_t *err)
{
    size_t size = strlen(optarg);
    if (size >= sizeof options->nats_urls)
        return fail(err, "--nats: expected fewer than %zu bytes", sizeof options->nats_urls);
    options->nats.urls = memcpy(options->nats_urls, optarg, size + 1);
    if (strchr(optarg, '@'))
        memset(optarg, '*', size);
    return true;
}

static bool read_flag(int letter, options_t *options, failure_t *err)
{
    options->fresh |= letter == 'f';
    options->window |= letter == 'w';
    options->json |= letter == 'j';
    options->presenter |= letter == 'P';
    const char **texts[CHAR_MAX] = {
        ['b'] = &options->bind,
        ['s'] = &options->state,
        ['r'] = &options->record,
        ['U'] = &options->public_url,
        ['c'] = &options->cert,
        ['k'] = &options->cert_key,
        ['C'] = &options->nats.credentials,
        ['A'] = &options->nats.authorities,
        ['S'] = &options->nats.space,
    };
    if (texts[letter])
        *texts[letter] = optarg;
    if (letter == 'n')
        return take_nats_urls(options, err);
    if (letter == 'u') {
        options->z_up = strcasecmp(optarg, "z") == 0;
        if (!options->z_up && strcasecmp(optarg, "y") != 0)
            return fail(err, "--up: expected y or z, got \"%s\"", optarg);
    }
    if (letter == 'm')
        return read_whole("--cache", 1, MAX_CACHE_MB, &options->cache_mb, err);
    return letter != 'p' || read_whole("--port", 0, MAX_PORT, &options->port, err);
}

/* Reads the action and the scene, which getopt has moved behind the flags. */
static bool read_words(int count, char **words, options_t *options, failure_t *err)
{
    for (cli_action_t action = ACTION_CHECK; count > 0 && action < ACTION_HELP; action++) {
        if (strcmp(words[0], actions[action].word) == 0)
            options->action = action;
    }
    int first = options->action != ACTION_SERVE;
    int most = actions[options->action].most;
    const char *operands = actions[options->action].operands;
    if (most == 0 && count > first)
        return fail(err, "%s takes no %s", words[0], operands);
    if (count > first + most)
        return fail(err, "expected one %s, got \"%s\" and \"%s\"", operands,
                    words[first + most - 1], words[first + most]);
    options->scene = count > first ? words[first] : NULL;
    options->folder = count > first + 1 ? words[first + 1] : NULL;
    return count - first >= actions[options->action].fewest ||
           fail(err, "%s needs a %s", words[0], operands);
}

bool options_parse(int count, char **arguments, options_t *options, failure_t *err)
{
    *options = (options_t){.port = DEFAULT_PORT, .cache_mb = DEFAULT_CACHE_MB};
    bool given[sizeof flags / sizeof *flags] = {0};
    for (int letter, index = 0;
         (letter = getopt_long(count, arguments, ":h", flags, &index)) != -1;) {
        if (letter == 'h' || letter == 'V') {
            options->action = letter == 'h' ? ACTION_HELP : ACTION_VERSION;
            return true;
        }
        const char *argument = arguments[optind - 1];
        if (letter == '?' && optopt && !starts_with(argument, "--"))
            return fail(err, "unknown option -%c; options have two dashes", optopt);
        if (letter == '?' && optopt)
            return fail(err, "%.*s takes no value", (int)strcspn(argument, "="), argument);
        if (letter == '?')
            return refuse_unknown(argument, err);
        if (letter == ':')
            return fail(err, "%s needs a value", argument);
        if (flags[index].has_arg && (!*optarg || starts_with(optarg, "--")))
            return fail(err, "--%s needs a value", flags[index].name);
        if (!read_flag(letter, options, err))
            return false;
        given[index] = true;
    }

    if (!read_words(count - optind, arguments + optind, options, err))
        return false;
    for (size_t i = 0; flags[i].name; i++) {
        if (given[i] && !strchr(actions[options->action].flags, flags[i].val))
            return fail(err, "--%s does not apply to %s", flags[i].name,
                        actions[options->action].word);
    }
    if (!options->nats.urls && (options->action == ACTION_RELAY || options->nats.credentials ||
                                options->nats.authorities || options->nats.space))
        return fail(err, "--nats URL is missing");
    if (!options->cert != !options->cert_key)
        return fail(err, "--cert and --cert-key go together");
    if (options->z_up && (!options->scene || model_format_of(options->scene) == FORMAT_NONE))
        return fail(err,
                    "--up is for a model; in a scene file, give the model's node \"up\": \"z\"");
    return true;
}
