/* Hashes, in hexadecimal, that name things by their content. */
#ifndef SERVER_ASSETS_DIGEST_H
#define SERVER_ASSETS_DIGEST_H

#include <stdbool.h>
#include <stddef.h>

enum { DIGEST_TEXT = 33 };

void digest_text(const void *bytes, size_t size, char out[DIGEST_TEXT]);

/* Returns false unless it is a regular file of at most `limit` bytes. */
bool digest_file(const char *path, size_t limit, char out[DIGEST_TEXT]);

/* Covers where a path leads as well as what is there: a file's bytes, or a folder's names. */
void digest_path(const char *path, size_t limit, char out[DIGEST_TEXT]);

#endif
