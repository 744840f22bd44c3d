/* What the server says in the terminal. */
#ifndef SERVER_CLI_TERMINAL_H
#define SERVER_CLI_TERMINAL_H

#include "server/files/pass.h"
#include "server/files/recording.h"

enum { LINK_BYTES = PASS_ORIGIN_BYTES + PASS_CODE_LENGTH + PASS_KEY_LENGTH + 8 };

void format_link(const pass_t *pass, bool with_key, char link[LINK_BYTES]);

/* "scenecast: message" on standard error. Returns false. */
bool print_problem(const failure_t *problem);

/* Quoted, if a shell would otherwise read it differently. */
void print_shell_word(const char *word);

void print_warnings(const show_t *show);
void print_qr_code(const char *link);

/* Opens a recording, and gives its first show, or NULL. It prints any problem. Free the recording
 * either way. */
show_t *open_recording(const char *path, recording_t *recording);

#endif
