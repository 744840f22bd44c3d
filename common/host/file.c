#include "common/host/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

static bool read_open_file(int fd, size_t limit, buffer_t *out, failure_t *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(err, "this is %s",
                    S_ISDIR(status.st_mode) ? "a folder, not a file" : "not a regular file");
    size_t left = (size_t)status.st_size;
    if (left > limit)
        return fail(err, "the file has %.1f MB, and the limit is %zu MB", (double)left / (1 << 20),
                    limit >> 20);

    char *end = buffer_extend(out, left);
    ssize_t count = 0;
    while (left > 0 && (count = read(fd, end, left)) > 0) {
        end += count;
        left -= (size_t)count;
    }
    buffer_truncate(out, out->size - left);
    return count >= 0 || fail(err, "%s", strerror(errno));
}

bool file_read(const char *path, size_t limit, buffer_t *out, failure_t *err)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    bool done = read_open_file(fd, limit, out, err);
    close(fd);
    return done;
}

bool file_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(fd, (const char *)bytes + done, size - done);
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t size, bool durable, failure_t *err)
{
    char *draft = path_format("%s.XXXXXX", path);
    int fd = mkostemp(draft, O_CLOEXEC);
    bool done = fd >= 0 && file_write_all(fd, bytes, size) && (!durable || fdatasync(fd) == 0) &&
                rename(draft, path) == 0;
    if (!done)
        failure_set(err, "%s", strerror(errno));
    if (fd >= 0) {
        close(fd);
        if (!done)
            unlink(draft);
    }
    free(draft);
    return done;
}

bool folder_make(const char *path, unsigned mode, failure_t *err)
{
    if (mkdir(path, mode) == 0 || errno == EEXIST)
        return true;
    if (errno != ENOENT || !strchr(path, '/'))
        return fail(err, "%s", strerror(errno));
    char *above = path_folder(path);
    bool made = folder_make(above, mode, err) &&
                (mkdir(path, mode) == 0 || errno == EEXIST || fail(err, "%s", strerror(errno)));
    free(above);
    return made;
}

char *file_set_aside(const char *path)
{
    char *aside = path_format("%s.damaged-%08x", path, arc4random());
    if (rename(path, aside) == 0)
        return aside;
    free(aside);
    return NULL;
}

void folder_sweep(const char *folder, const char *pattern)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(pattern, entry->d_name, 0) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
}

char *path_format(const char *format, ...)
{
    char *path;
    va_list args;
    va_start(args, format);
    if (vasprintf(&path, format, args) < 0)
        abort(); /* out of memory */
    va_end(args);
    return path;
}

char *path_join(const char *folder, const char *path)
{
    return path[0] == '/' ? path_format("%s", path) : path_format("%s/%s", folder, path);
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? memory_copy(path, slash == path ? 1 : (size_t)(slash - path))
                 : memory_copy(".", 1);
}

const char *path_leaf(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
