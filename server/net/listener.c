#include "server/net/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <limits.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/text.h"

/* A stalled viewer stops being writable after this many unsent bytes, where the kernel would
 * otherwise take megabytes of updates that are stale by the time they arrive. */
enum { MAX_UNSENT_BYTES = 4096 };

/* The metric of the interface's default route, or LONG_MAX if it has none. */
static long default_route_metric(const char *interface)
{
    long best = LONG_MAX;
    FILE *routes = fopen("/proc/net/route", "re");
    char line[256];
    while (routes && fgets(line, sizeof line, routes)) {
        char name[IF_NAMESIZE + 1];
        char metric[16];
        char mask[16];
        if (sscanf(line, "%16s %*s %*s %*s %*s %*s %15s %15s", name, metric, mask) == 3 &&
            strcmp(name, interface) == 0 && strcmp(mask, "00000000") == 0 &&
            strtol(metric, NULL, 10) < best)
            best = strtol(metric, NULL, 10);
    }
    if (routes)
        fclose(routes);
    return best;
}

static bool is_outward(const struct ifaddrs *interface)
{
    return interface->ifa_addr && interface->ifa_addr->sa_family == AF_INET &&
           interface->ifa_flags & IFF_RUNNING && !(interface->ifa_flags & IFF_LOOPBACK);
}

/* The hall's network is most likely the one with the default route, and least likely a VPN. */
static void find_lan_address(listener_t *listener)
{
    struct ifaddrs *all = NULL;
    const struct ifaddrs *chosen = NULL;
    double best = 0;
    getifaddrs(&all);
    for (const struct ifaddrs *at = all; at; at = at->ifa_next) {
        if (!is_outward(at))
            continue;
        double score = (at->ifa_flags & IFF_POINTOPOINT ? 0.0 : 2.0) +
                       1 / (1 + (double)default_route_metric(at->ifa_name));
        chosen = score > best ? at : chosen;
        best = score > best ? score : best;
    }
    for (const struct ifaddrs *at = all; at; at = at->ifa_next) {
        char host[INET_ADDRSTRLEN];
        size_t used = strlen(listener->others);
        if (!is_outward(at) ||
            !inet_ntop(AF_INET, &((const struct sockaddr_in *)(const void *)at->ifa_addr)->sin_addr,
                       host, sizeof host))
            continue;
        if (at == chosen)
            snprintf(listener->public_host, LISTENER_HOST_BYTES, "%s", host);
        else
            snprintf(listener->others + used, sizeof listener->others - used, "%s%s (%s)",
                     used ? ", " : "", host, at->ifa_name);
    }
    freeifaddrs(all);
}

static void describe(listener_t *listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN] = "";
    char port[8] = "";
    getsockname(listener->fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    listener->port = (int)strtol(port, NULL, 10);

    bool everywhere = strcmp(host, "::") == 0 || strcmp(host, "0.0.0.0") == 0;
    snprintf(listener->local_host, LISTENER_HOST_BYTES,
             !everywhere && strchr(host, ':') ? "[%s]" : "%s", everywhere ? "127.0.0.1" : host);
    memcpy(listener->public_host, listener->local_host, LISTENER_HOST_BYTES);
    if (everywhere)
        find_lan_address(listener);
    listener->private_to_machine = starts_with(host, "127.") || strcmp(host, "::1") == 0;
}

static void set_option(int fd, int level, int option, int value)
{
    setsockopt(fd, level, option, &value, sizeof value);
}

/* Returns -1 and leaves errno. Accepted sockets inherit the options. */
static int listen_at(const struct addrinfo *place)
{
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, MAX_UNSENT_BYTES);
    if (place->ai_family == AF_INET6)
        set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int problem = errno;
    close(fd);
    errno = problem;
    return -1;
}

bool listener_open(listener_t *listener, const char *address, int port, failure_t *err)
{
    char service[8];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *found;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST};
    const char *wanted = !address                            ? "::"
                         : strcmp(address, "localhost") == 0 ? "127.0.0.1"
                                                             : address;
    if (getaddrinfo(wanted, service, &hints, &found) != 0)
        return fail(err, "--bind: expected an IP address of this machine, got \"%s\"", wanted);
    listener->fd = listen_at(found);
    int problem = errno;
    freeaddrinfo(found);

    if (listener->fd >= 0) {
        describe(listener);
        return true;
    }
    if (problem == EAFNOSUPPORT && !address)
        return listener_open(listener, "0.0.0.0", port, err);
    if (problem == EADDRINUSE)
        return fail(
            err,
            "port %d is already in use; choose another with --port, or --port 0 for any free one",
            port);
    if (problem == EADDRNOTAVAIL)
        return fail(err, "--bind: %s is not an address of this machine", wanted);
    return fail(err, "cannot listen on port %d: %s", port, strerror(problem));
}
