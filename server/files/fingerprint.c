#include "server/files/fingerprint.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "common/host/file.h"
#include "server/files/bundle.h"

void fingerprint(const char *path, char out[DIGEST_TEXT])
{
    buffer_t content = {0};
    char *real = realpath(path, NULL);
    if (real)
        buffer_append(&content, real, strlen(real) + 1);

    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        buffer_append(&content, entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        free(entries[i]);
    }
    failure_t unreadable;
    if (count < 0)
        file_read(path, IMPORT_MAX_FILE_BYTES, &content, &unreadable);
    digest_text(content.data, content.size, out);
    free((void *)entries);
    free(real);
    buffer_free(&content);
}
