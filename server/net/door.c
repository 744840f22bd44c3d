#include "server/net/door.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/maths.h"

#define COMPLAINT_INTERVAL_S 60.0

enum {
    RESERVED_DESCRIPTORS = 32, /* for our own files, however many viewers come */
    HALL_DESCRIPTORS = 4096,
};

void door_init(door_t *door)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < DOOR_MAX_DESCRIPTORS ? limit.rlim_max : DOOR_MAX_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < HALL_DESCRIPTORS)
        fprintf(stderr,
                "scenecast: only %d files may be open, which is too few for a full hall; raise "
                "the hard limit (ulimit -Hn) to %d\n",
                (int)limit.rlim_cur, DOOR_MAX_DESCRIPTORS);
    *door = (door_t){.highest_fd = (int)limit.rlim_cur - RESERVED_DESCRIPTORS,
                     .salt = arc4random(),
                     .complained_s = -INFINITY};
}

/* As IPv6, whichever it is. */
static struct in6_addr address_of(int fd, bool of_peer)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } name = {0};
    socklen_t size = sizeof name;
    if ((of_peer ? getpeername(fd, &name.any, &size) : getsockname(fd, &name.any, &size)) != 0)
        return in6addr_any;
    struct in6_addr mapped = {.s6_addr = {[10] = 0xff, [11] = 0xff}};
    memcpy(&mapped.s6_addr[12], &name.v4.sin_addr, sizeof name.v4.sin_addr);
    return name.any.sa_family == AF_INET6 ? name.v6.sin6_addr : mapped;
}

static uint32_t *tally_of(door_t *door, int fd)
{
    struct in6_addr peer = address_of(fd, true);
    struct in6_addr own = address_of(fd, false);
    if (IN6_ARE_ADDR_EQUAL(&peer, &own) || IN6_IS_ADDR_UNSPECIFIED(&peer))
        return &door->own_tally;
    door->visited = true;
    /* One machine may have a whole IPv6 network to itself. */
    uint64_t key;
    memcpy(&key, &peer.s6_addr[IN6_IS_ADDR_V4MAPPED(&peer) ? 8 : 0], sizeof key);
    return &door->tallies[(size_t)(maths_random(key ^ door->salt) * DOOR_TALLIES)];
}

static void turn_away(int fd, const char *why)
{
    char request[4096];
    /* Closing on an unread request would reset the connection, and lose the answer. */
    if (recv(fd, request, sizeof request, MSG_DONTWAIT) != 0)
        dprintf(fd,
                "HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nRetry-After: 5\r\n"
                "Content-Length: %zu\r\nConnection: close\r\n\r\n%s\n",
                strlen(why) + 1, why);
}

uint32_t *door_admit(door_t *door, int fd, bool plain, double now_s)
{
    uint32_t *tally = tally_of(door, fd);
    uint32_t half = (uint32_t)door->highest_fd / 2;
    bool greedy = tally != &door->own_tally && (*tally >= DOOR_MAX_PER_ADDRESS || *tally >= half);
    if (fd <= door->highest_fd && !greedy) {
        ++*tally;
        return tally;
    }
    const char *why = greedy ? "one address has too many connections" : "the server is full";
    if (plain)
        turn_away(fd, why);
    close(fd);
    if (now_s > door->complained_s + COMPLAINT_INTERVAL_S) {
        fprintf(stderr, "scenecast: turning connections away: %s\n", why);
        door->complained_s = now_s;
    }
    return NULL;
}
