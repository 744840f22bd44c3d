/* Preloaded into a program, this moves its clocks. $CLOCK_SHIFTS names a file of three 64-bit
 * numbers of seconds, which may change at any time: for the wall, monotonic and boot clocks. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t *shifts;

__attribute__((constructor)) static void map_shifts(void)
{
    const char *path = getenv("CLOCK_SHIFTS");
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        abort();
    shifts = mmap(NULL, 3 * sizeof *shifts, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
}

static int64_t shift_of(clockid_t clock)
{
    int index = clock == CLOCK_REALTIME    ? 0
                : clock == CLOCK_MONOTONIC ? 1
                : clock == CLOCK_BOOTTIME  ? 2
                                           : -1;
    return shifts && index >= 0 ? shifts[index] : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    int status = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += shift_of(clock);
    return status;
}

time_t time(time_t *out)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (out)
        *out = now.tv_sec;
    return now.tv_sec;
}

int timerfd_settime(int fd, int flags, const struct itimerspec *when, struct itimerspec *old)
{
    struct itimerspec real = *when;
    if (flags & TFD_TIMER_ABSTIME)
        real.it_value.tv_sec -= shift_of(CLOCK_MONOTONIC);
    return (int)syscall(SYS_timerfd_settime, fd, flags, &real, old);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
