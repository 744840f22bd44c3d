/* A room's code and key. They belong to the SCENE that the server started with, and are kept in a
 * private file, so that links survive a restart and last week's link opens nothing else. */
#ifndef SERVER_FILES_PASS_H
#define SERVER_FILES_PASS_H

#include <stddef.h>

#include "common/base/failure.h"

/* Nothing here looks like anything else from the back row. */
#define PASS_CODE_LETTERS "23456789ABCDEFGHJKMNPQRSTUVWXYZ"

enum { PASS_CODE_LENGTH = 8, PASS_KEY_LENGTH = 32, PASS_ORIGIN_BYTES = 256 };

typedef struct {
    char code[PASS_CODE_LENGTH + 1];
    char key[PASS_KEY_LENGTH + 1];
    char origin[PASS_ORIGIN_BYTES]; /* where it was last served: a URL up to the code's slash */
    int port;                       /* on which it then listened */
} pass_t;

/* In these calls, `state` is the state folder, or NULL for the user's own. */

/* Claims the scene's room until the process ends, and fills in its code and key: new ones if it
 * has none or is to be `fresh`. Its origin and port must be set. A problem that need not stop the
 * lecture, such as a full disk, leaves a message in `err` and still returns true. */
bool pass_claim(const char *state, const char *scene, bool fresh, pass_t *pass, failure_t *err);

/* Allocates the path of the folder where a scene's room is kept. A file is known by its full path.
 */
char *pass_folder(const char *state, const char *scene);

/* Reads a room's pass. With a NULL scene, it is that of the one server that is running. */
bool pass_find(const char *state, const char *scene, pass_t *pass, bool *running, failure_t *err);

/* A new secret, of the same kind as a key. */
void pass_draw_key(char out[PASS_KEY_LENGTH + 1]);

/* Whether some text is the code as a person may type it: in any case, with dashes or spaces. */
bool pass_is_code(const pass_t *pass, const char *typed, size_t length);

/* Takes the same time wherever the texts differ. An empty secret matches nothing. */
bool pass_matches(const char *secret, const char *offered);

#endif
