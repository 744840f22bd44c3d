#include "server/relay/nats_login.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/host/file.h"

#define COMMON_SPACE "default"

enum { MAX_SERVERS = 16, MAX_CREDENTIALS_BYTES = 1 << 20 };

/* One that is too long is left empty, since cutting it short could give someone else's. */
static void set_name(char out[WIRE_MAX_NAME], const char *name)
{
    snprintf(out, WIRE_MAX_NAME, "%s", strlen(name) < WIRE_MAX_NAME ? name : "");
}

/* "user:password", or a token. */
static void use_secret(char *secret, natsOptions *options, char user[WIRE_MAX_NAME])
{
    char *colon = strchr(secret, ':');
    if (!colon) {
        natsOptions_SetToken(options, secret);
        return;
    }
    *colon = '\0';
    natsOptions_SetUserInfo(options, secret, colon + 1);
    set_name(user, secret);
}

/* HOST or HOST:PORT. The library would report anything else only as a failure to connect. */
static bool is_address(const char *host)
{
    const char *bracket = strrchr(host, ']');
    const char *colon = strrchr(bracket ? bracket : host, ':');
    char *end = NULL;
    long port = colon ? strtol(colon + 1, &end, 10) : 0;
    return *host && colon != host && (!colon || (!*end && port >= 1 && port <= UINT16_MAX));
}

static bool use_urls(const char *given, natsOptions *options, char user[WIRE_MAX_NAME],
                     failure_t *err)
{
    char *urls = memory_copy(given, strlen(given));
    const char *servers[MAX_SERVERS];
    int count = 0;
    bool sound = true;
    bool secure = false;
    for (char *rest = urls, *url; sound && (url = strsep(&rest, ","));) {
        url += strspn(url, " ");
        char *host = strstr(url, "://") ? strstr(url, "://") + 3 : url;
        char *at = strrchr(host, '@');
        secure |= starts_with(url, "tls://");
        sound = count < MAX_SERVERS && is_address(at ? at + 1 : host) &&
                (host == url || starts_with(url, "nats://") || starts_with(url, "tls://"));
        if (at) {
            *at = '\0';
            use_secret(host, options, user);
            memmove(host, at + 1, strlen(at + 1) + 1);
        }
        if (sound)
            servers[count++] = url;
    }
    if (strchr(given, '@'))
        fputs(
            "scenecast: others can see a password in --nats until it is wiped, and in your shell's "
            "history; use --nats-creds\n",
            stderr);
    sound = sound && natsOptions_SetServers(options, servers, count) == NATS_OK &&
            (!secure || natsOptions_SetSecure(options, true) == NATS_OK);
    free(urls);
    return sound ||
           fail(
               err,
               "--nats: expected up to %d of nats://HOST:PORT or tls://HOST:PORT, parted by commas",
               MAX_SERVERS);
}

static bool use_credentials(const char *path, natsOptions *options, char user[WIRE_MAX_NAME],
                            failure_t *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    buffer_t text = {0};
    bool sound = file_read(path, MAX_CREDENTIALS_BYTES, &text, err) ||
                 fail(err, "--nats-creds: %s: %s", path, err->message);
    if (sound && strstr(buffer_text(&text), "BEGIN NATS USER JWT")) {
        natsOptions_SetUserCredentialsFromFiles(options, path, NULL);
        sound = strstr(text.data, "BEGIN USER NKEY SEED") ||
                fail(err, "--nats-creds: %s: this .creds file has no seed", path);
    } else if (sound) {
        buffer_append_text(&text, "\n"); /* so that even an empty file has data */
        char *secret = text.data + (strncmp(text.data, byte_order_mark, 3) == 0 ? 3 : 0);
        secret += strspn(secret, " \t\r\n");
        char *end = secret + strcspn(secret, "\r\n");
        sound = (end > secret && end + strspn(end, " \t\r\n") == text.data + text.size) ||
                fail(err,
                     "--nats-creds: %s: expected one line of user:password or a token, in UTF-8, "
                     "or a NATS .creds file",
                     path);
        while (end > secret && (end[-1] == ' ' || end[-1] == '\t'))
            end--;
        *end = '\0';
        use_secret(secret, options, user);
    }
    buffer_free(&text);
    return sound;
}

bool nats_login(nats_settings_t settings, natsOptions *options, char space[WIRE_MAX_NAME],
                failure_t *err)
{
    set_name(space, COMMON_SPACE);
    if (!use_urls(settings.urls, options, space, err) ||
        (settings.credentials && !use_credentials(settings.credentials, options, space, err)))
        return false;
    if (settings.authorities &&
        (natsOptions_SetSecure(options, true) != NATS_OK ||
         natsOptions_LoadCATrustedCertificates(options, settings.authorities) != NATS_OK))
        return fail(err, "--nats-ca: cannot read certificates in PEM form from %s",
                    settings.authorities);
    if (settings.in_every_space || settings.space)
        set_name(space, settings.in_every_space ? "*" : settings.space);
    return settings.in_every_space || (space[0] && !space[strspn(space, WIRE_NAME_LETTERS)]) ||
           fail(err, "--nats-space: expected up to %d letters, digits, - and _%s",
                WIRE_MAX_NAME - 1,
                settings.space ? "" : ", as this user's name cannot stand for it");
}
