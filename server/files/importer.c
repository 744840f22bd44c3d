#include "server/files/importer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/host/file.h"
#include "common/model/format.h"
#include "server/files/cache.h"
#include "server/files/sibling.h"

enum { PIECE_BYTES = 1 << 16, ABANDON_CHECK_MS = 50 };

static atomic_bool abandoned;

typedef struct {
    import_kind_t kind;
    const char *path, *root;
    char *folder;
    /* For a result that depends on the file alone, and for one that also has companions. */
    char keys[2][DIGEST_TEXT];
    buffer_t bundle;
} order_t;

void import_abandon_all(void)
{
    abandoned = true;
}

static const char *text_of(bundle_entry_t entry)
{
    return entry.size > 0 && entry.bytes[entry.size - 1] == '\0' ? entry.bytes : "";
}

static bool find_entry(const buffer_t *bundle, bundle_tag_t tag, bundle_entry_t *entry)
{
    for (size_t cursor = 0; bundle_next(bundle, &cursor, entry);) {
        if (entry->tag == tag)
            return true;
    }
    return false;
}

static void read_output(int fd, pid_t child, buffer_t *out)
{
    for (ssize_t size = 1; size > 0 && !abandoned;) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, ABANDON_CHECK_MS) <= 0)
            continue;
        size = read(fd, buffer_extend(out, PIECE_BYTES), PIECE_BYTES);
        buffer_truncate(out, out->size - PIECE_BYTES + (size > 0 ? (size_t)size : 0));
    }
    if (abandoned)
        kill(child, SIGKILL);
}

static bool explain_exit(const order_t *order, int status, failure_t *err)
{
    bundle_entry_t entry;
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return find_entry(&order->bundle, BUNDLE_FULL, &entry) ||
               fail(err, "scenecast-import gave no result");
    if (WIFEXITED(status) && find_entry(&order->bundle, BUNDLE_ERROR, &entry))
        return fail(err, "%s", text_of(entry));
    if (WIFEXITED(status))
        return fail(err, "scenecast-import failed with status %d", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGALRM)
        return fail(err, "importing it passes the limit of %d seconds", IMPORT_MAX_SECONDS);
    return fail(
        err,
        "the importer crashed (%s): the file may be damaged, or need more than %d GB of memory",
        strsignal(WTERMSIG(status)), IMPORT_MAX_MEMORY_GB);
}

static bool run_importer(order_t *order, failure_t *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(err, "cannot start the importer: %s", strerror(errno));
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    const char *arguments[] = {"scenecast-import",
                               order->kind == IMPORT_MODEL ? "model" : "picture", order->path,
                               order->root, NULL};
    pid_t child = sibling_start(arguments, (int[]){nowhere, ends[1], nowhere}, err);
    close(nowhere);
    close(ends[1]);

    int status = 0;
    buffer_truncate(&order->bundle, 0);
    if (child > 0) {
        read_output(ends[0], child, &order->bundle);
        waitpid(child, &status, 0);
    }
    close(ends[0]);
    return child > 0 && explain_exit(order, status, err);
}

/* Calls `visit` with each companion's path and digest, until it returns false. */
typedef bool source_fn(const char *path, const char *digest, void *context);
static bool each_source(const order_t *order, source_fn *visit, void *context)
{
    bool going = true;
    bundle_entry_t entry;
    for (size_t cursor = 0; going && bundle_next(&order->bundle, &cursor, &entry);) {
        if (entry.tag != BUNDLE_SOURCE || strlen(text_of(entry)) < DIGEST_TEXT)
            continue;
        char *path = path_join(order->folder, entry.bytes + DIGEST_TEXT - 1);
        going = visit(path, entry.bytes, context);
        free(path);
    }
    return going;
}

static bool is_unchanged(const char *path, const char *digest, void *context)
{
    (void)context;
    char now[DIGEST_TEXT];
    digest_path(path, MODEL_MAX_FILE_BYTES, now);
    return memcmp(now, digest, DIGEST_TEXT - 1) == 0;
}

static bool note_path(const char *path, const char *digest, void *paths)
{
    (void)digest;
    buffer_list_text(paths, path);
    return true;
}

static bool make_keys(order_t *order)
{
    char content[DIGEST_TEXT];
    if (!digest_file(order->path, MODEL_MAX_FILE_BYTES, content))
        return false;
    char *folder = realpath(order->folder, NULL);
    char *root = order->root ? realpath(order->root, NULL) : NULL;
    char *text =
        path_format("%d %d %d %s\n%s\n%s", BUNDLE_VERSION, order->kind,
                    model_format_of(order->path), content, folder ? folder : "", root ? root : "");
    digest_text(text, strcspn(text, "\n"), order->keys[0]);
    digest_text(text, strlen(text), order->keys[1]);
    free(text);
    free(root);
    free(folder);
    return true;
}

static bool obtain_bundle(order_t *order, failure_t *err)
{
    struct stat before;
    struct stat after;
    bool keyed = stat(order->path, &before) == 0 && make_keys(order);
    for (int i = 0; keyed && i < 2; i++) {
        if (cache_get(order->keys[i], &order->bundle) && each_source(order, is_unchanged, NULL))
            return true;
    }
    if (!run_importer(order, err))
        return false;

    /* A file that was saved again meanwhile is not the one that the keys name. */
    bundle_entry_t source;
    if (keyed && stat(order->path, &after) == 0 && after.st_ctim.tv_sec == before.st_ctim.tv_sec &&
        after.st_ctim.tv_nsec == before.st_ctim.tv_nsec)
        cache_put(order->keys[find_entry(&order->bundle, BUNDLE_SOURCE, &source)], &order->bundle);
    return true;
}

static void add_asset(imported_t *imported, import_kind_t kind, bundle_entry_t entry)
{
    asset_pair_t *pair =
        entry.tag == BUNDLE_FULL ? BUFFER_PUSH(&imported->assets, asset_pair_t) : NULL;
    size_t count = BUFFER_COUNT(&imported->assets, asset_pair_t);
    if (count == 0)
        return;
    bool geometry = kind == IMPORT_MODEL && count == 1;
    buffer_t bytes = {0};
    buffer_append(&bytes, entry.bytes, entry.size);
    asset_t *asset =
        asset_create(&bytes, geometry, geometry ? GEOMETRY_EXTENSION : PICTURE_EXTENSION);
    if (pair) {
        pair->versions[DETAIL_FULL] = asset_retain(asset);
    } else {
        pair = &BUFFER_ITEMS(&imported->assets, asset_pair_t)[count - 1];
        asset_release(pair->versions[DETAIL_LIGHT]);
    }
    pair->versions[DETAIL_LIGHT] = asset;
}

imported_t *imported_unpack(import_kind_t kind, const buffer_t *bundle)
{
    imported_t *imported = memory_alloc(1, sizeof *imported);
    bundle_entry_t entry;
    for (size_t cursor = 0; bundle_next(bundle, &cursor, &entry);) {
        if (entry.tag < BUNDLE_OUTLINE_COUNT)
            buffer_append(&imported->outline[entry.tag], entry.bytes, entry.size);
        else if (entry.tag == BUNDLE_FULL || entry.tag == BUNDLE_LIGHT)
            add_asset(imported, kind, entry);
        else if (entry.tag == BUNDLE_WARNING)
            buffer_list_text(&imported->warnings, text_of(entry));
        imported->declares_up |= entry.tag == BUNDLE_DECLARES_UP;
    }
    return imported;
}

imported_t *import_file(import_kind_t kind, const char *path, const char *root, buffer_t *paths,
                        failure_t *err)
{
    order_t order = {.kind = kind, .path = path, .root = root, .folder = path_folder(path)};
    imported_t *imported = obtain_bundle(&order, err) ? imported_unpack(kind, &order.bundle) : NULL;
    if (paths)
        each_source(&order, note_path, paths);
    buffer_free(&order.bundle);
    free(order.folder);
    return imported;
}

void imported_destroy(imported_t *imported)
{
    if (!imported)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&imported->assets, asset_pair_t); i++) {
        for (int detail = 0; detail < DETAIL_COUNT; detail++)
            asset_release(BUFFER_ITEMS(&imported->assets, asset_pair_t)[i].versions[detail]);
    }
    for (int tag = 0; tag < BUNDLE_OUTLINE_COUNT; tag++)
        buffer_free(&imported->outline[tag]);
    buffer_free(&imported->assets);
    buffer_free(&imported->warnings);
    free(imported);
}
