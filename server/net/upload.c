#include "server/net/upload.h"

#include <string.h>

/* Steps over a prefix, if it is there. */
static bool skip(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool found = strncmp(*text, prefix, length) == 0;
    *text += found ? length : 0;
    return found;
}

static upload_status_t answer(const failure_t *problem, response_t *response)
{
    route_uploaded(NULL, problem, response);
    return UPLOAD_ANSWERED;
}

upload_status_t upload_begin(arrival_t *arrival, dropbox_t *dropbox, upload_t kind,
                             const char *query, const size_t *size, response_t *response)
{
    /* The name comes last in the query, so that it may hold anything. */
    failure_t err = {"expected a Content-Length, and a query of name=FILE or up=z&name=FILE"};
    bool z_up = !skip(&query, "up=y&") && skip(&query, "up=z&");
    bool is_model = kind == UPLOAD_MODEL;
    if (!size || !skip(&query, "name=") ||
        !dropbox_begin_file(dropbox, query, *size, is_model, &err))
        return answer(&err, response);

    *arrival = (arrival_t){dropbox, *size, is_model, z_up};
    return *size > 0 ? UPLOAD_ARRIVING : upload_take(arrival, "", 0, response);
}

upload_status_t upload_take(arrival_t *arrival, const char *piece, size_t size,
                            response_t *response)
{
    failure_t err;
    size = size < arrival->bytes_left ? size : arrival->bytes_left;
    arrival->bytes_left -= size;
    bool stored = dropbox_write(arrival->dropbox, piece, size, &err);
    if (stored && arrival->bytes_left > 0)
        return UPLOAD_ARRIVING;

    stored = stored && dropbox_end_file(arrival->dropbox, arrival->z_up, &err);
    bool importing = stored && arrival->is_model;
    *arrival = (arrival_t){0};
    return importing ? UPLOAD_IMPORTING : answer(stored ? NULL : &err, response);
}

void upload_abandon(arrival_t *arrival)
{
    if (arrival->dropbox)
        dropbox_abandon(arrival->dropbox);
    *arrival = (arrival_t){0};
}
