/* Has Assimp read the file. It sees no file system, only what job_read_companion() allows. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/host/file.h"
#include "server/import/model.h"
#include "server/import/sniff.h"

typedef struct {
    job_t *job;
    char *name;
    buffer_t content;
} library_t;

typedef struct {
    struct aiFile file;
    buffer_t own;
    const buffer_t *content;
    size_t at;
} open_file_t;

static size_t read_file(struct aiFile *file, char *out, size_t size, size_t count)
{
    open_file_t *open = (open_file_t *)file;
    size_t left = size ? (open->content->size - open->at) / size : 0;
    count = count < left ? count : left;
    memcpy(out, buffer_text(open->content) + open->at, size * count);
    open->at += size * count;
    return count;
}

static size_t tell_file(struct aiFile *file)
{
    return ((open_file_t *)file)->at;
}

static size_t measure_file(struct aiFile *file)
{
    return ((open_file_t *)file)->content->size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    open_file_t *open = (open_file_t *)file;
    size_t at = offset + (origin == aiOrigin_CUR   ? open->at
                          : origin == aiOrigin_END ? open->content->size
                                                   : 0);
    if (at > open->content->size)
        return aiReturn_FAILURE;
    open->at = at;
    return aiReturn_SUCCESS;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    buffer_free(&((open_file_t *)file)->own);
    free(file);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *path, const char *mode)
{
    (void)mode;
    library_t *library = (library_t *)(void *)io->UserData;
    open_file_t *open = memory_alloc(1, sizeof *open);
    open->file = (struct aiFile){.ReadProc = read_file,
                                 .TellProc = tell_file,
                                 .FileSizeProc = measure_file,
                                 .SeekProc = seek_file};
    open->content = strcmp(path, library->name) == 0 ? &library->content : &open->own;

    /* An OBJ's materials are the only other file that Assimp has reason to open. */
    failure_t why;
    if (open->content == &open->own && !job_read_companion(library->job, path, &open->own, &why)) {
        close_file(io, &open->file);
        return NULL;
    }
    strip_byte_order_mark(&open->own);
    return &open->file;
}

/* Assimp goes on without a word, and tries so many spellings that its own attempts say nothing. */
static void warn_of_missing_materials(job_t *job, const char *text)
{
    for (const char *at = text; (at = strstr(at, "mtllib ")); at++) {
        if (at > text && at[-1] != '\n')
            continue;
        const char *start = at + strlen("mtllib") + strspn(at + strlen("mtllib"), " \t");
        size_t length = strcspn(start, "\r\n");
        while (length > 0 && start[length - 1] == ' ')
            length--;
        char *name = memory_copy(start, length);
        buffer_t content = {0};
        failure_t why;
        if (!job_read_companion(job, name, &content, &why))
            job_warn(job, "the material file %s", why.message);
        buffer_free(&content);
        free(name);
    }
}

static bool prepare(model_t *model, library_t *library)
{
    job_t *job = model->job;
    if (model->format == FORMAT_NONE)
        return fail(job->err, "expected a model whose name ends in " MODEL_EXTENSIONS);
    if (!file_read(job->path, MODEL_MAX_FILE_BYTES, &library->content, job->err) ||
        !sniff_model(&library->content, model->format, job->err))
        return false;
    if (model->format == FORMAT_OBJ)
        warn_of_missing_materials(job, library->content.data);
    if (model->format > FORMAT_GLTF)
        return true;
    model->gltf = gltf_normalise(job, &library->content);
    return model->gltf != NULL;
}

bool read_scene(model_t *model)
{
    job_t *job = model->job;
    model->format = model_format_of(job->path);
    library_t library = {
        .job = job,
        .name = path_format(
            "scenecast-model%s",
            model_format_extension(model->format == FORMAT_GLTF ? FORMAT_GLB : model->format)),
    };
    if (prepare(model, &library)) {
        struct aiFileIO io = {open_file, close_file, (char *)&library};
        struct aiPropertyStore *settings = aiCreatePropertyStore();
        aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
        aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
        aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, false);
        /* Assimp's validation rejects point clouds and aborts on 3MF thumbnails; we check what we
         * use. For the same reason the scene is never released. */
        model->scene = aiImportFileExWithProperties(
            library.name, aiProcess_Triangulate | aiProcess_SortByPType, &io, settings);
        const char *why = aiGetErrorString();
        if (!model->scene && strstr(why, "bad_alloc"))
            failure_set(job->err, "importing it passes the limit of %d GB of memory",
                        IMPORT_MAX_MEMORY_GB);
        else if (!model->scene)
            failure_set(job->err, "the file is damaged or cut short (%.300s)", why);
    }
    buffer_free(&library.content);
    free(library.name);
    return model->scene != NULL;
}
