#include "server/room/qr.h"

#include <qrencode.h>
#include <stdio.h>

void card_make(card_t *card, const char *link)
{
    *card = (card_t){0};
    snprintf(card->link, sizeof card->link, "%s", link);
    /* The least correction gives the largest modules, which is what the back row needs. */
    QRcode *code = QRcode_encodeString(link, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    int count = code ? code->width * code->width : 0;
    for (int first = 0; count < 4 * (CARD_MAX_QR - 1) && first < count; first += 4) {
        int digit = 0;
        for (int i = first; i < first + 4; i++)
            digit = digit << 1 | (i < count && code->data[i] & 1);
        card->qr[first / 4] = "0123456789abcdef"[digit];
    }
    QRcode_free(code);
}
