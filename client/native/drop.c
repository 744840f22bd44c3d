#include "client/native/drop.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/json.h"
#include "common/host/file.h"
#include "common/model/format.h"

enum { HTTP_OK = 200 };

void drop_free(drop_t *drop)
{
    buffer_free(&drop->companions);
    free(drop->model);
    *drop = (drop_t){0};
}

void drop_dismiss(drop_t *drop)
{
    if (drop->phase != DROP_SENDING)
        drop_free(drop);
}

static void refuse(drop_t *drop, const char *why)
{
    failure_t prompt;
    failure_set(&prompt, "%s — Esc closes this.", why);
    drop_free(drop);
    *drop = (drop_t){.phase = DROP_REFUSED, .prompt = prompt};
}

static double size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (double)status.st_size : 0;
}

static void inspect(const char *path, failure_t *objection)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        failure_set(objection, "%s: %s.", path_leaf(path), strerror(errno));
    else if (!S_ISREG(status.st_mode))
        failure_set(objection, "%s is not a file; drop the files themselves.", path_leaf(path));
    else if (status.st_size > MODEL_MAX_FILE_BYTES)
        failure_set(objection, "%s is larger than the limit of %d MB.", path_leaf(path),
                    MODEL_MAX_FILE_BYTES >> 20);
}

void drop_add(drop_t *drop, const char *path)
{
    if (drop->phase == DROP_SENDING)
        return;
    if (drop->phase != DROP_IDLE)
        drop_free(drop);
    inspect(path, &drop->objection);
    drop->total_bytes += size_of(path);
    if (model_format_of(path) == FORMAT_NONE)
        buffer_list_text(&drop->companions, path);
    else if (drop->model_count++ == 0)
        drop->model = path_format("%s", path);
}

void drop_ask(drop_t *drop, bool presenter)
{
    if (drop->phase != DROP_IDLE || (!drop->model && drop->companions.size == 0))
        return;
    if (!presenter) {
        refuse(drop, "Only the presenter can show a model.");
    } else if (drop->objection.message[0]) {
        refuse(drop, drop->objection.message);
    } else if (drop->model_count != 1) {
        refuse(drop, "Drop one model (" MODEL_EXTENSIONS "), with any files that it needs.");
    } else {
        drop->phase = DROP_ASKING;
        failure_set(&drop->prompt,
                    "Show %s? Everyone with the link will see it, and can keep a copy. "
                    "Press Enter to show it, or Esc not to.",
                    path_leaf(drop->model));
    }
}

static void show_progress(drop_t *drop, double of_this_file)
{
    double percent = 100 * (drop->sent_bytes + of_this_file) / (drop->total_bytes + 1e-9);
    if (drop->sending_model && of_this_file >= drop->sending_bytes)
        failure_set(&drop->prompt, "Preparing %s…", path_leaf(drop->model));
    else
        failure_set(&drop->prompt, "Sending %s… %d%%", path_leaf(drop->model), (int)percent);
}

static void send_next(drop_t *drop, network_t *network)
{
    drop->sending_model = drop->next == drop->companions.size;
    const char *path = drop->sending_model ? drop->model : drop->companions.data + drop->next;
    drop->next += drop->sending_model ? 0 : strlen(path) + 1;
    drop->sent_bytes += drop->sending_bytes;
    drop->sending_bytes = size_of(path);
    show_progress(drop, 0);

    failure_t why;
    if (!network_upload(network, drop->sending_model ? "api/model" : "api/companion", path, &why))
        refuse(drop, why.message);
}

void drop_confirm(drop_t *drop, network_t *network)
{
    if (drop->phase != DROP_ASKING)
        return;
    drop->phase = DROP_SENDING;
    send_next(drop, network);
}

void drop_hear(drop_t *drop, network_t *network, const network_event_t *event)
{
    if (drop->phase != DROP_SENDING)
        return;
    if (event->kind == NETWORK_PROGRESS) {
        show_progress(drop, (double)event->progress);
    } else if (event->status != HTTP_OK) {
        json_t *answer = json_parse(buffer_text(&event->bytes), event->bytes.size, NULL);
        const char *why = json_string(json_get(answer, "error"));
        refuse(drop, why ? why : "The connection broke before the model was shown.");
        json_free(answer);
    } else if (drop->sending_model) {
        drop_free(drop);
    } else {
        send_next(drop, network);
    }
}
