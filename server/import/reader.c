/* Has Assimp read the file. It sees no file system, only what has been read and mended for it. */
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
    char *name;
    buffer_t content;
    buffer_t materials; /* of an OBJ */
    buffer_t xml;       /* of a 3MF */
} library_t;

typedef struct {
    struct aiFile file;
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
    free(file);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *path, const char *mode)
{
    (void)mode;
    library_t *library = (library_t *)(void *)io->UserData;
    bool is_model = strcmp(path, library->name) == 0;
    if (!is_model && strcmp(path, OBJ_MATERIALS) != 0)
        return NULL;
    open_file_t *open = memory_alloc(1, sizeof *open);
    open->file = (struct aiFile){.ReadProc = read_file,
                                 .TellProc = tell_file,
                                 .FileSizeProc = measure_file,
                                 .SeekProc = seek_file};
    open->content = is_model ? &library->content : &library->materials;
    return &open->file;
}

static bool prepare(model_t *model, library_t *library)
{
    job_t *job = model->job;
    if (model->format == FORMAT_NONE)
        return fail(job->err, "expected a model whose name ends in " MODEL_EXTENSIONS);
    if (!file_read(job->path, MODEL_MAX_FILE_BYTES, &library->content, job->err) ||
        !sniff_model(&library->content, model->format, job->err))
        return false;
    switch (model->format) {
    case FORMAT_GLB:
    case FORMAT_GLTF:
        model->gltf = gltf_normalise(job, &library->content);
        return model->gltf != NULL;
    case FORMAT_OBJ:
        return obj_mend(job, &library->content, &library->materials);
    case FORMAT_STL:
        stl_mend(&library->content);
        return true;
    case FORMAT_PLY:
        return ply_mend(job, &library->content);
    case FORMAT_DAE:
        model->dae = dae_mend(job, &library->content);
        return true;
    case FORMAT_3MF:
        buffer_append(&model->archive, library->content.data, library->content.size);
        return threemf_open(job, &library->content, &library->xml);
    default:
        return true;
    }
}

bool read_scene(model_t *model)
{
    job_t *job = model->job;
    model->format = model_format_of(job->path);
    library_t library = {
        .name = path_format(
            "scenecast-model%s",
            model_format_extension(model->format == FORMAT_GLTF ? FORMAT_GLB : model->format)),
    };
    if (prepare(model, &library)) {
        struct aiFileIO io = {open_file, close_file, (char *)&library};
        struct aiPropertyStore *settings = aiCreatePropertyStore();
        aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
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
        else if (model->format == FORMAT_STL)
            stl_paint(&library.content, model->scene);
        else if (model->format == FORMAT_FBX)
            fbx_mend(job, model->scene);
        else if (model->format == FORMAT_3MF)
            threemf_paint(job, &library.xml, model->scene);
    }
    buffer_free(&library.xml);
    buffer_free(&library.materials);
    buffer_free(&library.content);
    free(library.name);
    return model->scene != NULL;
}
