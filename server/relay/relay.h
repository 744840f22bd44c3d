/* A relay's rooms. It follows every room that it hears of, so a wrong code costs no server
 * anything. It keeps nothing that their servers cannot tell it again. */
#ifndef SERVER_RELAY_RELAY_H
#define SERVER_RELAY_RELAY_H

#include "server/relay/wire.h"
#include "server/room/venue.h"

typedef struct relay relay_t;

enum { RELAY_SUBJECTS = 2 };

/* `name` must differ from every other relay's, and from this one's last run. */
relay_t *relay_create(const char *name, postbox_t postbox, size_t store_bytes);

/* Close every session first. */
void relay_destroy(relay_t *relay);

/* What to subscribe to. */
const char *relay_subject(const relay_t *relay, int index);

/* Until it has been connected for long enough to have heard every room, it calls no code wrong. */
void relay_set_connected(relay_t *relay, bool connected, double now_s);
bool relay_has_heard_all(const relay_t *relay);

/* As outpost_receive(). */
bool relay_receive(relay_t *relay, const char *subject, const buffer_t *bytes, double now_s);

venue_t relay_venue(relay_t *relay);

#endif
