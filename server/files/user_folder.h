/* Scenecast's folders under the XDG base directories. */
#ifndef SERVER_FILES_USER_FOLDER_H
#define SERVER_FILES_USER_FOLDER_H

/* Allocates "$variable/scenecast", or "~/usual/scenecast" where the variable is not set. */
char *user_folder(const char *variable, const char *usual);

/* Allocates the state folder: the one given with --state, or else the user's own. */
char *state_folder(const char *given);

#endif
