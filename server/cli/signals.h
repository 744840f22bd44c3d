/* The signals that a server takes in its loop. */
#ifndef SERVER_CLI_SIGNALS_H
#define SERVER_CLI_SIGNALS_H

#include <stdbool.h>

/* Returns a descriptor that is readable when one has come. Call before any thread starts, so that
 * all of them inherit the mask. */
int signals_take_over(void);

/* Reads those that have come. Returns whether any asks to stop; the other is a child's ending. */
bool signals_read(int fd);

#endif
