/* Tells whether a file or a folder is as it was. */
#ifndef SERVER_FILES_FINGERPRINT_H
#define SERVER_FILES_FINGERPRINT_H

#include "server/files/asset.h"

/* Covers where the path leads as well as what is there: a file's bytes, or a folder's names. */
void fingerprint(const char *path, char out[DIGEST_TEXT]);

#endif
