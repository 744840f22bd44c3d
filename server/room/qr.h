/* QR codes of links. */
#ifndef SERVER_ROOM_QR_H
#define SERVER_ROOM_QR_H

#include "common/state/lecture.h"

/* The code is empty if the link is too long for one. */
void card_make(card_t *card, const char *link);

#endif
