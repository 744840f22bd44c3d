#include "client/native/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACE " \t\r\n"

/* Copies text up to any of `stops`, and returns what follows. */
static const char *take(const char *text, const char *stops, char out[LINK_MAX_BYTES])
{
    size_t length = strcspn(text, stops);
    snprintf(out, LINK_MAX_BYTES, "%.*s", (int)length, text);
    return text + length;
}

static bool split_authority(link_t *link)
{
    bool bracketed = link->authority[0] == '[';
    const char *rest = take(link->authority + bracketed, bracketed ? "]" : ":", link->host);
    if (bracketed && *rest++ != ']')
        return false;
    link->port = link->secure ? 443 : 80;
    if (*rest == ':') {
        char *end;
        long port = strtol(rest + 1, &end, 10);
        link->port = port > 0 && port <= 65535 ? (int)port : 0;
        rest = end;
    }
    return link->host[0] && link->port && !*rest;
}

bool link_parse(const char *text, link_t *link, failure_t *err)
{
    static const char expected[] = "expected a link such as http://HOST:8080/CODE/";
    *link = (link_t){0};
    if (strlen(text) >= LINK_MAX_BYTES - 1)
        return fail(err, "the link is too long; %s", expected);
    text += strspn(text, SPACE);

    link->secure = strncasecmp(text, "https://", 8) == 0;
    if (link->secure || strncasecmp(text, "http://", 7) == 0)
        text = strstr(text, "//") + 2;
    text = take(text, "/?#" SPACE, link->authority);
    text = take(text, "?#" SPACE, link->path);
    if (!split_authority(link))
        return fail(err, "%s", expected);

    size_t length = strlen(link->path);
    if (length <= 1)
        return fail(err, "the link has no room code; %s", expected);
    if (link->path[length - 1] != '/')
        link->path[length] = '/';
    const char *key = strstr(text, "#key=");
    if (key)
        take(key + strlen("#key="), "&" SPACE, link->key);
    return true;
}
