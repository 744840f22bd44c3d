/* Proof that a room's code is its server's own. Everyone in a hall knows the code, so without this
 * another user of the same relay could announce it, and be sent the presenter's key.
 *
 * The presenter's key gives a signing key, and a slow hash of its public half gives the code. */
#ifndef SERVER_FILES_DEED_H
#define SERVER_FILES_DEED_H

#include "server/files/pass.h"

/* A public key and a signature, in hexadecimal, and a NUL. */
enum { DEED_TEXT = 2 * (32 + 64) + 1 };

void deed_derive_code(const char *key, char code[PASS_CODE_LENGTH + 1]);

/* A deed is good only in the space that it names. */
void deed_sign(const char *key, const char *space, char deed_text[DEED_TEXT]);
bool deed_is_good(const char *deed_text, const char *space, const char *code);

#endif
