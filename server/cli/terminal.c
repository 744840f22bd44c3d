#include "server/cli/terminal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "server/room/qr.h"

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

void print_shell_word(const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-+:,@";
    if (word[0] && !word[strspn(word, plain)]) {
        fputs(word, stdout);
        return;
    }
    putchar('\'');
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*word);
    }
    putchar('\'');
}

void print_warnings(const show_t *show)
{
    const buffer_t *warnings = &show->compiled.warnings;
    for (size_t i = 0; i < BUFFER_COUNT(warnings, failure_t); i++)
        fprintf(stderr, "warning: %s\n", BUFFER_ITEMS(warnings, failure_t)[i].message);
}

/* Two modules to a character. The light ones are drawn, in white on black whatever the theme. */
void print_qr_code(const char *link)
{
    static const char *const halves[] = {"█", "▄", "▀", " "};
    card_t card;
    card_make(&card, link);
    int width = card_qr_width(&card);
    bool coloured = isatty(STDOUT_FILENO);
    for (int y = -QUIET_ZONE; y < width + QUIET_ZONE; y += 2) {
        fputs(coloured ? "  \033[97;40m" : "  ", stdout);
        for (int x = -QUIET_ZONE; x < width + QUIET_ZONE; x++)
            fputs(halves[card_qr_is_dark(&card, width, x, y) +
                         2 * card_qr_is_dark(&card, width, x, y + 1)],
                  stdout);
        fputs(coloured ? "\033[0m\n" : "\n", stdout);
    }
}

show_t *open_recording(const char *path, recording_t *recording)
{
    failure_t err;
    show_t *show =
        recording_open(recording, path, &err) ? recording_first_show(recording, &err) : NULL;
    if (show && recording->skipped > 0)
        failure_set(&err, "%zu bytes are torn or damaged, and are skipped", recording->skipped);
    if (!show || recording->skipped > 0) {
        failure_set(&err, "%s: %s", path, err.message);
        print_problem(&err);
    }
    return show;
}
