/* Whole files. Messages say what went wrong, and leave naming the file to the caller. */
#ifndef COMMON_HOST_FILE_H
#define COMMON_HOST_FILE_H

#include "common/base/buffer.h"
#include "common/base/failure.h"

/* Appends a regular file of at most `limit` bytes. */
bool file_read(const char *path, size_t limit, buffer_t *out, failure_t *err);

/* Writes it all, or returns false and leaves errno. */
bool file_write_all(int fd, const void *bytes, size_t size);

/* Replaces a file in one step with one that only its owner can read. A `durable` file also
 * survives a power cut, which takes longer. */
bool file_replace(const char *path, const void *bytes, size_t size, bool durable, failure_t *err);

/* Makes a folder, and any missing above it. `mode` is as for mkdir(). */
bool folder_make(const char *path, unsigned mode, failure_t *err);

/* Renames a damaged file so that nothing will overwrite it, and allocates its new path. Returns
 * NULL and leaves errno if it cannot. */
char *file_set_aside(const char *path);

/* Deletes the files in a folder whose names match a shell's pattern. */
void folder_sweep(const char *folder, const char *pattern);

/* Allocates a formatted string. */
char *path_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Allocates the path that `path` means from within a folder. */
char *path_join(const char *folder, const char *path);

/* Allocates the folder part of a path: "." if it has none. */
char *path_folder(const char *path);

/* What follows the last slash. */
const char *path_leaf(const char *path);

#endif
