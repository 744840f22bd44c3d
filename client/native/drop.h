/* Files dropped on a presenter's window: asks first, then sends them, the model last. */
#ifndef CLIENT_NATIVE_DROP_H
#define CLIENT_NATIVE_DROP_H

#include "client/native/network.h"

typedef enum { DROP_IDLE, DROP_ASKING, DROP_SENDING, DROP_REFUSED } drop_phase_t;

/* All zeroes is idle. */
typedef struct {
    drop_phase_t phase;
    failure_t prompt; /* what to show the presenter, unless it is idle */

    buffer_t companions; /* paths, each with its NUL */
    char *model;
    size_t model_count;
    failure_t objection; /* to one of the files, or empty */
    size_t next;         /* within the companions */
    double total_bytes, sent_bytes, sending_bytes;
    bool sending_model;
} drop_t;

/* Forgets the files, unless they are being sent. */
void drop_dismiss(drop_t *drop);
void drop_free(drop_t *drop);

void drop_add(drop_t *drop, const char *path);

/* Call after the last file of one drop. */
void drop_ask(drop_t *drop, bool presenter);

void drop_confirm(drop_t *drop, network_t *network);

/* Give it the network's events about uploads. */
void drop_hear(drop_t *drop, network_t *network, const network_event_t *event);

#endif
