/* Decides whether a new connection may come in, so that no one machine can use up the room for the
 * rest. */
#ifndef SERVER_NET_DOOR_H
#define SERVER_NET_DOOR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    DOOR_MAX_DESCRIPTORS = 32768,
    DOOR_MAX_PER_ADDRESS = 8000, /* a thousand students behind one, each loading the page */
    DOOR_TALLIES = 4096,
};

typedef struct {
    int highest_fd;
    bool visited;                   /* by any other machine */
    uint32_t tallies[DOOR_TALLIES]; /* of connections, by a hash of their address */
    uint32_t own_tally;             /* from this machine, such as a proxy's: no limit applies */
    uint64_t salt;
    double complained_s;
} door_t;

/* Raises the limit on descriptors. libwebsockets reads that once, so this comes first. */
void door_init(door_t *door);

/* Returns the tally that the connection now counts in: take 1 from it when that ends. Returns NULL
 * once it has closed the descriptor, after saying why if the connection is `plain` HTTP. */
uint32_t *door_admit(door_t *door, int fd, bool plain, double now_s);

#endif
