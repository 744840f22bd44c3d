#include "server/files/pass.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/json_writer.h"
#include "common/base/maths.h"
#include "common/host/file.h"
#include "server/files/deed.h"
#include "server/files/show.h"
#include "server/files/user_folder.h"

#define KEY_LETTERS "0123456789abcdef"

enum { FILE_VERSION = 1, MAX_FILE_BYTES = 1 << 20 };

/* Allocates the path of the folder that holds the rooms. */
static char *rooms_folder(const char *state)
{
    char *folder = state_folder(state);
    char *rooms = path_format("%s/rooms", folder);
    free(folder);
    return rooms;
}

char *pass_folder(const char *state, const char *scene)
{
    char *full = show_is_lesson(scene) ? NULL : realpath(scene, NULL);
    const char *identity = full ? full : scene;
    char digest[DIGEST_TEXT];
    digest_text(identity, strlen(identity), digest);
    char *rooms = rooms_folder(state);
    char *folder = path_format("%s/%s", rooms, digest);
    free(rooms);
    free(full);
    return folder;
}

static bool copy_secret(const json_t *value, const char *letters, size_t length, char *out)
{
    const char *text = json_string(value);
    if (!text || strlen(text) != length || strspn(text, letters) != length)
        return false;
    memcpy(out, text, length + 1);
    return true;
}

typedef enum { PASS_SOUND, PASS_ABSENT, PASS_DAMAGED, PASS_UNUSABLE } reading_t;

static reading_t read_pass(const char *path, pass_t *pass, failure_t *err)
{
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return PASS_ABSENT;
    buffer_t text = {0};
    bool readable = file_read(path, MAX_FILE_BYTES, &text, err);
    json_t *root = json_parse(buffer_text(&text), text.size, NULL);
    double version = json_number(json_get(root, "version"));
    const char *origin = json_string(json_get(root, "origin"));

    reading_t reading = PASS_UNUSABLE;
    if (!readable) {
        failure_set(err, "cannot read %s: %s", path, err->message);
    } else if (version > FILE_VERSION) {
        failure_set(err, "%s is from a newer Scenecast; use another --state folder", path);
    } else if (version == FILE_VERSION && origin &&
               copy_secret(json_get(root, "code"), PASS_CODE_LETTERS, PASS_CODE_LENGTH,
                           pass->code) &&
               copy_secret(json_get(root, "key"), KEY_LETTERS, PASS_KEY_LENGTH, pass->key)) {
        snprintf(pass->origin, sizeof pass->origin, "%s", origin);
        pass->port = (int)maths_clamp(json_bounded(root, "port", 0), 0, UINT16_MAX);
        reading = PASS_SOUND;
    } else {
        failure_set(err, "%s is damaged", path);
        reading = PASS_DAMAGED;
    }
    json_free(root);
    buffer_free(&text);
    return reading;
}

static void write_pass(const char *path, const pass_t *pass, failure_t *err)
{
    buffer_t text = {0};
    json_begin_object(&text, NULL);
    json_put_number(&text, "version", FILE_VERSION);
    json_put_string(&text, "code", pass->code);
    json_put_string(&text, "key", pass->key);
    json_put_string(&text, "origin", pass->origin);
    json_put_number(&text, "port", pass->port);
    json_end_object(&text);
    if (!file_replace(path, text.data, text.size, true, err))
        failure_set(err, "cannot save %s (%s), so these links may not survive a restart", path,
                    err->message);
    buffer_free(&text);
}

void pass_draw_key(char out[PASS_KEY_LENGTH + 1])
{
    for (size_t i = 0; i < PASS_KEY_LENGTH; i++)
        out[i] = KEY_LETTERS[arc4random_uniform(sizeof KEY_LETTERS - 1)];
    out[PASS_KEY_LENGTH] = '\0';
}

static bool set_aside(const char *path, failure_t *err)
{
    char *aside = file_set_aside(path);
    bool moved = aside != NULL;
    if (moved)
        failure_set(err, "%s was damaged, so the links are new; it is kept as %s", path, aside);
    free(aside);
    return moved;
}

static bool settle_pass(const char *path, bool fresh, pass_t *pass, failure_t *err)
{
    pass_t stored = {0};
    reading_t reading = read_pass(path, &stored, err);
    if (reading == PASS_UNUSABLE || (reading == PASS_DAMAGED && !set_aside(path, err)))
        return false;

    bool kept = reading == PASS_SOUND && !fresh;
    if (kept) {
        memcpy(pass->code, stored.code, sizeof pass->code);
        memcpy(pass->key, stored.key, sizeof pass->key);
    } else {
        pass_draw_key(pass->key);
        deed_derive_code(pass->key, pass->code);
    }
    if (!kept || strcmp(stored.origin, pass->origin) != 0 || stored.port != pass->port)
        write_pass(path, pass, err);
    return true;
}

static int open_lock(const char *folder, int flags)
{
    char *path = path_format("%s/lock", folder);
    int fd = open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(path);
    return fd;
}

static bool is_claimed(const char *folder)
{
    struct flock lock = {.l_type = F_WRLCK};
    int fd = open_lock(folder, O_RDONLY);
    if (fd < 0)
        return false;
    bool claimed = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return claimed;
}

/* The lock's file stays open: the kernel lets go of it however the process ends. */
static bool claim(const char *folder, const char *scene, failure_t *err)
{
    int fd = folder_make(folder, 0700, err) ? open_lock(folder, O_RDWR | O_CREAT) : -1;
    if (fd < 0 && (errno == ENOSPC || errno == EDQUOT))
        return true; /* with no lock file there is no other server, and saving will warn */
    if (fd < 0)
        return fail(err, "cannot use the state folder %s: %s; choose another with --state", folder,
                    strerror(errno));
    if (fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return true;
    close(fd);
    return fail(err,
                "another server is already showing %s; `scenecast link` prints its link, and "
                "another --state folder makes a second room",
                scene);
}

bool pass_claim(const char *state, const char *scene, bool fresh, pass_t *pass, failure_t *err)
{
    *err = (failure_t){0};
    char *folder = pass_folder(state, scene);
    char *path = path_format("%s/room.json", folder);
    bool claimed = claim(folder, scene, err) && settle_pass(path, fresh, pass, err);
    free(path);
    free(folder);
    return claimed;
}

/* Allocates the folder of the one room that is claimed. */
static char *only_running_folder(const char *state, failure_t *err)
{
    char *rooms = rooms_folder(state);
    struct dirent **entries = NULL;
    int count = scandir(rooms, &entries, NULL, NULL);
    char *found = NULL;
    int running = 0;
    for (int i = 0; i < count; i++) {
        char *folder = path_format("%s/%s", rooms, entries[i]->d_name);
        if (is_claimed(folder) && running++ == 0)
            found = folder;
        else
            free(folder);
        free(entries[i]);
    }
    free((void *)entries);
    free(rooms);
    if (running == 1)
        return found;
    free(found);
    if (running == 0)
        failure_set(err, "no server is running; start one with `scenecast`");
    else
        failure_set(err, "%d servers are running; name one, as in `scenecast link SCENE`", running);
    return NULL;
}

bool pass_find(const char *state, const char *scene, pass_t *pass, bool *running, failure_t *err)
{
    char *folder = scene ? pass_folder(state, scene) : only_running_folder(state, err);
    if (!folder)
        return false;
    char *path = path_format("%s/room.json", folder);
    reading_t reading = read_pass(path, pass, err);
    if (reading == PASS_ABSENT)
        failure_set(err, "%s has no links yet: they are made when it is first served",
                    scene ? scene : "the room");
    *running = is_claimed(folder);
    free(path);
    free(folder);
    return reading == PASS_SOUND;
}

bool pass_matches(const char *secret, const char *offered)
{
    size_t length = strlen(secret);
    return length > 0 && strlen(offered) == length && CRYPTO_memcmp(secret, offered, length) == 0;
}

bool pass_is_code(const pass_t *pass, const char *typed, size_t length)
{
    char code[PASS_CODE_LENGTH + 2] = "";
    size_t count = 0;
    for (size_t i = 0; i < length && count <= PASS_CODE_LENGTH; i++) {
        /* A phone's keyboard may turn the dash into a longer one, which is not ASCII. */
        if (typed[i] != '-' && typed[i] != ' ' && !(typed[i] & 0x80))
            code[count++] = (char)toupper((unsigned char)typed[i]);
    }
    return pass_matches(pass->code, code);
}
