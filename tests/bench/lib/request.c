#include "tests/bench/lib/request.h"

#include <arpa/inet.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void request_open(request_t *request, const link_t *link)
{
    struct sockaddr_in server = {.sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)link->port),
                                 .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    *request = (request_t){.fd = socket(AF_INET, SOCK_STREAM, 0)};
    if (request->fd < 0 || connect(request->fd, (struct sockaddr *)&server, sizeof server) != 0)
        err(EXIT_FAILURE, "cannot connect to %s", link->authority);
}

void request_close(request_t *request)
{
    close(request->fd);
}

void request_get(const request_t *request, const link_t *link, const char *path)
{
    if (dprintf(request->fd, "GET %s%s HTTP/1.1\r\nHost: %s\r\nAccept-Encoding: gzip\r\n\r\n",
                link->path, path, link->authority) < 0)
        err(EXIT_FAILURE, "cannot ask for %s", path);
}

/* Headers included. The server writes those in one piece, and loopback does not split them. */
static size_t answer_size(const char *answer)
{
    static const char accepted[] = "HTTP/1.1 200";
    static const char field[] = "\r\ncontent-length:";
    const char *length = strcasestr(answer, field);
    const char *end = strstr(answer, "\r\n\r\n");
    if (strncmp(answer, accepted, strlen(accepted)) != 0 || !length || !end)
        errx(EXIT_FAILURE, "the server answered %.*s", (int)strcspn(answer, "\r"), answer);
    return (size_t)(end + 4 - answer) + strtoul(length + strlen(field), NULL, 10);
}

bool request_read(request_t *request)
{
    char bytes[1 << 16];
    ssize_t size = recv(request->fd, bytes, sizeof bytes - 1, 0);
    if (size <= 0)
        errx(EXIT_FAILURE, "the server closed a connection");
    bytes[size] = '\0';
    if (request->missing == 0)
        request->missing = answer_size(bytes);
    request->missing -= (size_t)size;
    request->received += (size_t)size;
    return request->missing == 0;
}
