#include "server/cli/terminal.h"

#include <qrencode.h>
#include <stdio.h>
#include <unistd.h>

enum { QUIET_ZONE = 2 };

void format_link(const pass_t *pass, bool with_key, char link[LINK_BYTES])
{
    snprintf(link, LINK_BYTES, "%s/%s/%s%s", pass->origin, pass->code, with_key ? "#key=" : "",
             with_key ? pass->key : "");
}

bool print_problem(const failure_t *problem)
{
    fprintf(stderr, "scenecast: %s\n", problem->message);
    return false;
}

void print_warnings(const show_t *show)
{
    const buffer_t *warnings = &show->compiled.warnings;
    for (size_t i = 0; i < BUFFER_COUNT(warnings, failure_t); i++)
        fprintf(stderr, "warning: %s\n", BUFFER_ITEMS(warnings, failure_t)[i].message);
}

static bool is_dark(const QRcode *code, int x, int y)
{
    return x >= 0 && y >= 0 && x < code->width && y < code->width &&
           code->data[y * code->width + x] & 1;
}

/* Two modules to a character. The light ones are drawn, in white on black whatever the theme. */
void print_qr_code(const char *link)
{
    static const char *const halves[] = {"█", "▄", "▀", " "};
    QRcode *code = QRcode_encodeString(link, 0, QR_ECLEVEL_L, QR_MODE_8, 1);
    bool coloured = isatty(STDOUT_FILENO);
    for (int y = -QUIET_ZONE; code && y < code->width + QUIET_ZONE; y += 2) {
        fputs(coloured ? "  \033[97;40m" : "  ", stdout);
        for (int x = -QUIET_ZONE; x < code->width + QUIET_ZONE; x++)
            fputs(halves[is_dark(code, x, y) + 2 * is_dark(code, x, y + 1)], stdout);
        fputs(coloured ? "\033[0m\n" : "\n", stdout);
    }
    QRcode_free(code);
}
