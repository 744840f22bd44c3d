/* The least that a broadcast can cost: one send() to each viewer, and a sleep. It prints
 * {"port":N}, waits for the whole crowd, and sends `move` messages. It never reads. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/host/monotonic.h"
#include "tests/bench/lib/arguments.h"
#include "tests/bench/lib/descriptors.h"

enum { FINAL_TEXT = 0x81, HEADER = 2, MAX_FRAME = HEADER + 125, MAX_HZ = 1000 };

static int listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        err(EXIT_FAILURE, "cannot listen");
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    printf("{\"port\":%d}\n", ntohs(address.sin_port));
    fflush(stdout);
    return fd;
}

static void send_or_exit(int fd, const void *bytes, size_t size)
{
    if (send(fd, bytes, size, MSG_NOSIGNAL) < 0)
        err(EXIT_FAILURE, "cannot send");
}

static int accept_viewer(int listener)
{
    static const char response[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
    int fd = accept(listener, NULL, NULL);
    if (fd < 0)
        err(EXIT_FAILURE, "cannot accept");
    send_or_exit(fd, response, sizeof response - 1);
    return fd;
}

/* It has as many numbers as a real one, so that the crowd takes as long to read it. */
static void make_frame(uint8_t frame[MAX_FRAME], size_t size)
{
    static const char move[] = "{\"type\":\"move\",\"d\":[1,1,3,1.5,4,1.5]}";
    if (size < HEADER + sizeof move - 1)
        errx(EXIT_FAILURE, "%zu bytes cannot hold a message", size);
    frame[0] = FINAL_TEXT;
    frame[1] = (uint8_t)(size - HEADER);
    memset(frame + HEADER, ' ', size - HEADER);
    memcpy(frame + HEADER, move, sizeof move - 1);
}

static void sleep_until(double due_s)
{
    double whole_s;
    double fraction_s = modf(due_s, &whole_s);
    struct timespec due = {(time_t)whole_s, (long)(fraction_s * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: bare VIEWERS FRAME_BYTES HZ SECONDS");
    size_t count = (size_t)argument_number(argv[1], CROWD_MAX);
    size_t size = (size_t)lround(argument_number(argv[2], MAX_FRAME));
    double interval_s = 1 / argument_number(argv[3], MAX_HZ);
    double end_s = argument_deadline(argv[4]);
    uint8_t frame[MAX_FRAME];
    make_frame(frame, size);

    descriptors_raise_limit();
    int listener = listen_on_loopback();
    int *viewers = memory_alloc(count, sizeof *viewers);
    for (size_t i = 0; i < count; i++)
        viewers[i] = accept_viewer(listener);

    double start_s = monotonic_s();
    for (int round = 1; monotonic_s() < end_s; round++) {
        for (size_t i = 0; i < count; i++)
            send_or_exit(viewers[i], frame, size);
        sleep_until(start_s + round * interval_s);
    }
    free(viewers);
    close(listener);
    return EXIT_SUCCESS;
}
