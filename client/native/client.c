#include "client/native/client.h"

#include <stdlib.h>
#include <string.h>

#include "common/host/monotonic.h"

enum { HTTP_NOT_FOUND = 404 };

network_event_t *client_picture(const client_t *client, const char *asset)
{
    network_event_t *pictures = BUFFER_ITEMS(&client->pictures, network_event_t);
    for (size_t i = 0; i < BUFFER_COUNT(&client->pictures, network_event_t); i++) {
        if (strcmp(pictures[i].asset, asset) == 0)
            return &pictures[i];
    }
    return NULL;
}

static void host_connect(void *client)
{
    network_connect(((client_t *)client)->network);
}

static void host_disconnect(void *client)
{
    network_disconnect(((client_t *)client)->network);
}

static void host_send(void *client, const char *text, size_t size)
{
    network_send(((client_t *)client)->network, text, size);
}

static void host_fetch(void *client, const char *asset)
{
    network_fetch(((client_t *)client)->transfers, asset);
}

static void host_forget(void *context, const char *asset)
{
    client_t *client = context;
    network_event_t *picture = client_picture(client, asset);
    if (!picture)
        return;
    size_t last = BUFFER_COUNT(&client->pictures, network_event_t) - 1;
    buffer_free(&picture->bytes);
    *picture = BUFFER_ITEMS(&client->pictures, network_event_t)[last];
    buffer_truncate(&client->pictures, last * sizeof *picture);
}

bool client_init(client_t *client, const link_t *link, viewer_options_t options,
                 void (*notify)(void *context), void *context, failure_t *err)
{
    *client = (client_t){.network = network_create(link, notify, context, err)};
    monotonic_has_slept(&client->asleep_s);
    client->transfers = client->network ? network_create(link, notify, context, err) : NULL;
    if (!client->transfers)
        return false;
    host_t host = {client, host_connect, host_disconnect, host_send, host_fetch, host_forget};
    options.key = link->key[0] ? link->key : NULL;
    options.seed = arc4random();
    client->viewer = viewer_create(&host, &options);
    return true;
}

void client_free(client_t *client)
{
    network_destroy(client->network);
    network_destroy(client->transfers);
    drop_free(&client->drop);
    if (client->viewer)
        viewer_destroy(client->viewer);
    for (size_t i = 0; i < BUFFER_COUNT(&client->pictures, network_event_t); i++)
        buffer_free(&BUFFER_ITEMS(&client->pictures, network_event_t)[i].bytes);
    buffer_free(&client->pictures);
}

static void take_asset(client_t *client, network_event_t *event)
{
    if (event->width > 0) { /* a sound picture */
        buffer_append(&client->pictures, event, sizeof *event);
        event->bytes = (buffer_t){0};
    }
    viewer_fetched(client->viewer, event->asset, event->bytes.data, event->bytes.size);
}

static void take_event(client_t *client, network_event_t *event)
{
    viewer_t *viewer = client->viewer;
    json_t *message;
    switch (event->kind) {
    case NETWORK_OPENED:
        client->trouble = (failure_t){0};
        client->distrusted = client->wrong_link = false;
        viewer_opened(viewer, monotonic_s());
        break;
    case NETWORK_MESSAGE:
        message = json_parse(buffer_text(&event->bytes), event->bytes.size, NULL);
        viewer_receive(viewer, message, event->at_s);
        json_free(message);
        break;
    case NETWORK_CLOSED:
        client->distrusted = event->distrust != NULL;
        client->wrong_link = event->status == HTTP_NOT_FOUND;
        failure_set(&client->trouble, "%s", buffer_text(&event->bytes));
        viewer_closed(viewer, event->at_s);
        break;
    case NETWORK_FETCHED:
        take_asset(client, event);
        break;
    case NETWORK_FETCH_FAILED:
        viewer_fetch_failed(viewer, event->asset, event->at_s);
        break;
    case NETWORK_PROGRESS:
    case NETWORK_UPLOADED:
        if (event->asset[0])
            viewer_fetching(viewer, event->asset, event->progress);
        else
            drop_hear(&client->drop, client->transfers, event);
        break;
    }
}

double client_step(client_t *client)
{
    if (monotonic_has_slept(&client->asleep_s))
        viewer_wake(client->viewer, monotonic_s());
    for (network_event_t event;
         network_take(client->network, &event) || network_take(client->transfers, &event);) {
        take_event(client, &event);
        buffer_free(&event.bytes);
    }
    return viewer_tick(client->viewer, monotonic_s());
}
