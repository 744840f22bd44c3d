#include "server/assets/digest.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* OpenSSL 3's newer interface costs milliseconds and a megabyte to start up. */
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

static void finish(SHA256_CTX *hash, char out[DIGEST_TEXT])
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256_Final(digest, hash);
    for (size_t i = 0; i < DIGEST_TEXT / 2; i++)
        snprintf(out + 2 * i, 3, "%02x", digest[i]);
}

void digest_text(const void *bytes, size_t size, char out[DIGEST_TEXT])
{
    SHA256_CTX hash;
    SHA256_Init(&hash);
    SHA256_Update(&hash, bytes, size);
    finish(&hash, out);
}

static bool add_file(SHA256_CTX *hash, const char *path, size_t limit)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size > limit)
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char piece[1 << 16];
    ssize_t size;
    while ((size = read(fd, piece, sizeof piece)) > 0)
        SHA256_Update(hash, piece, (size_t)size);
    close(fd);
    return size == 0;
}

bool digest_file(const char *path, size_t limit, char out[DIGEST_TEXT])
{
    SHA256_CTX hash;
    SHA256_Init(&hash);
    bool read = add_file(&hash, path, limit);
    finish(&hash, out);
    return read;
}

void digest_path(const char *path, size_t limit, char out[DIGEST_TEXT])
{
    SHA256_CTX hash;
    SHA256_Init(&hash);
    char *real = realpath(path, NULL);
    if (real)
        SHA256_Update(&hash, real, strlen(real) + 1);
    free(real);

    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        SHA256_Update(&hash, entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        free(entries[i]);
    }
    free((void *)entries);
    add_file(&hash, path, limit);
    finish(&hash, out);
}
