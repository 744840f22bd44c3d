#include "server/files/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/host/file.h"
#include "server/files/user_folder.h"

enum { MAX_CACHE_BYTES = 1 << 30 };

typedef struct {
    char name[DIGEST_TEXT];
    struct stat status;
} entry_t;

static char *cache_folder(void)
{
    return user_folder("XDG_CACHE_HOME", ".cache");
}

/* A file is its bundle, then the bundle's digest. */
bool cache_get(const char key[DIGEST_TEXT], buffer_t *bundle)
{
    char *folder = cache_folder();
    char *path = path_format("%s/%s", folder, key);
    failure_t ignored;
    buffer_truncate(bundle, 0);
    bool found = file_read(path, MAX_CACHE_BYTES, bundle, &ignored) && bundle->size >= DIGEST_TEXT;
    if (found) {
        char digest[DIGEST_TEXT];
        size_t size = bundle->size - DIGEST_TEXT;
        digest_text(bundle->data, size, digest);
        found = memcmp(digest, bundle->data + size, DIGEST_TEXT) == 0;
        buffer_truncate(bundle, size);
        utimensat(AT_FDCWD, path, NULL, 0);
    }
    free(path);
    free(folder);
    return found;
}

static int compare_newest_first(const void *first, const void *second)
{
    time_t a = ((const entry_t *)first)->status.st_mtime;
    time_t b = ((const entry_t *)second)->status.st_mtime;
    return (a < b) - (a > b);
}

static void make_room(const char *folder, size_t needed)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    buffer_t entries = {0};
    for (const struct dirent *file; (file = readdir(listing));) {
        entry_t entry = {0};
        if (strlen(file->d_name) != DIGEST_TEXT - 1 ||
            fstatat(dirfd(listing), file->d_name, &entry.status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        memcpy(entry.name, file->d_name, DIGEST_TEXT);
        buffer_append(&entries, &entry, sizeof entry);
    }
    size_t count = BUFFER_COUNT(&entries, entry_t);
    if (count > 0)
        qsort(entries.data, count, sizeof(entry_t), compare_newest_first);
    for (size_t i = 0; i < count; i++) {
        const entry_t *entry = &BUFFER_ITEMS(&entries, entry_t)[i];
        needed += (size_t)entry->status.st_size;
        if (needed > MAX_CACHE_BYTES)
            unlinkat(dirfd(listing), entry->name, 0);
    }
    buffer_free(&entries);
    closedir(listing);
}

void cache_put(const char key[DIGEST_TEXT], buffer_t *bundle)
{
    char digest[DIGEST_TEXT];
    size_t size = bundle->size;
    digest_text(bundle->data, size, digest);
    buffer_append(bundle, digest, sizeof digest);

    char *folder = cache_folder();
    char *path = path_format("%s/%s", folder, key);
    failure_t ignored;
    if (folder_make(folder, 0700, &ignored)) {
        make_room(folder, bundle->size);
        file_replace(path, bundle->data, bundle->size, false, &ignored);
    }
    buffer_truncate(bundle, size);
    free(path);
    free(folder);
}
