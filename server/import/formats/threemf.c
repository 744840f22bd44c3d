/* Assimp gives all of a 3MF's object the material of one triangle, misplaces its texture, and
 * passes over its colour groups and the extensions that it requires. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/host/file.h"
#include "server/import/formats/formats.h"
#include "server/import/formats/markup.h"
#include "server/import/formats/zip.h"

/* A resource that triangles choose from by index. */
typedef struct {
    long id;
    bool textured;
    buffer_t entries; /* struct aiColor4D: a colour, or texture coordinates as red and green */
} group_t;

typedef struct {
    job_t *job;
    buffer_t groups;
    long group, index; /* the present object's own choice */
} painter_t;

static bool check_extensions(job_t *job, const tag_t *model)
{
    char *prefixes = tag_text(model, "requiredextensions");
    bool sound = true;
    char *rest;
    for (char *prefix = prefixes ? strtok_r(prefixes, " ", &rest) : NULL; sound && prefix;
         prefix = strtok_r(NULL, " ", &rest)) {
        char *attribute = path_format("xmlns:%s", prefix);
        char *name = tag_text(model, attribute);
        /* Of the production extension, only objects that are kept in other parts matter. */
        if (!name || !(strstr(name, "/material/") || strstr(name, "/production/")))
            sound = fail(job->err, "it requires the 3MF extension %.200s, which Scenecast lacks",
                         name ? name : prefix);
        free(name);
        free(attribute);
    }
    free(prefixes);
    return sound;
}

static bool read_model_part(const buffer_t *file, buffer_t *xml)
{
    buffer_t links = {0};
    bool read = false;
    zip_read(file, "_rels/.rels", &links);
    for (tag_t tag = {.end = buffer_text(&links)}; !read && tag_next(&tag);) {
        char *type = tag_text(&tag, "Type");
        char *target = tag_text(&tag, "Target");
        read = type && target && strcmp(path_leaf(type), "3dmodel") == 0 &&
               zip_read(file, target + strspn(target, "/"), xml);
        free(target);
        free(type);
    }
    buffer_free(&links);
    return read;
}

bool threemf_open(job_t *job, const buffer_t *file, buffer_t *xml)
{
    if (!read_model_part(file, xml))
        return fail(job->err, "it is a zip archive, but is damaged or holds no 3MF model");
    if (strstr(buffer_text(xml), ":path=\"") && strstr(buffer_text(xml), "/production/"))
        return fail(job->err,
                    "it keeps its objects in several parts, by the 3MF production "
                    "extension, which Scenecast lacks; export it as a generic 3MF or STL");
    for (tag_t tag = {.end = buffer_text(xml)}; tag_next(&tag);) {
        if (tag_is(&tag, "model"))
            return check_extensions(job, &tag);
    }
    return true;
}

/* As #RRGGBB or #RRGGBBAA. */
static struct aiColor4D read_color(const char *text)
{
    char *end = NULL;
    unsigned long bits = text && text[0] == '#' ? strtoul(text + 1, &end, 16) : 0xcccac2;
    bits = end && end - text > 7 ? bits : bits << 8 | 255;
    return (struct aiColor4D){(float)(bits >> 24 & 255) / 255, (float)(bits >> 16 & 255) / 255,
                              (float)(bits >> 8 & 255) / 255, (float)(bits & 255) / 255};
}

static void read_group(painter_t *painter, tag_t *tag)
{
    group_t *group = BUFFER_PUSH(&painter->groups, group_t);
    *group = (group_t){tag_number(tag, "id", -1), tag_is(tag, "texture2dgroup")};
    for (tag_t next = *tag; tag_next(&next); *tag = next) {
        const char *u = tag_find(&next, "u");
        const char *v = tag_find(&next, "v");
        if (tag_is(&next, "base") || tag_is(&next, "color"))
            *BUFFER_PUSH(&group->entries, struct aiColor4D) =
                read_color(tag_find(&next, tag_is(&next, "base") ? "displaycolor" : "color"));
        else if (u && v)
            *BUFFER_PUSH(&group->entries, struct aiColor4D) =
                (struct aiColor4D){strtof(u, NULL), strtof(v, NULL), 0, 0};
        else if (next.name[0] != '/')
            break;
    }
}

static const group_t *find_group(const painter_t *painter, long id)
{
    const group_t *groups = BUFFER_ITEMS(&painter->groups, group_t);
    for (size_t i = 0; i < BUFFER_COUNT(&painter->groups, group_t); i++) {
        if (groups[i].id == id)
            return &groups[i];
    }
    return NULL;
}

/* Gives each corner a vertex of its own. */
static bool separate_corners(struct aiMesh *mesh)
{
    for (unsigned face = 0; face < mesh->mNumFaces; face++) {
        const struct aiFace *corners = &mesh->mFaces[face];
        for (unsigned i = 0; i < 3; i++) {
            if (corners->mNumIndices != 3 || corners->mIndices[i] >= mesh->mNumVertices)
                return false;
        }
    }
    const struct aiVector3D *shared = mesh->mVertices;
    mesh->mNumVertices = 3 * mesh->mNumFaces;
    mesh->mVertices = memory_alloc(mesh->mNumVertices, sizeof *shared);
    mesh->mTextureCoords[0] = memory_alloc(mesh->mNumVertices, sizeof *shared);
    mesh->mColors[0] = memory_alloc(mesh->mNumVertices, sizeof(struct aiColor4D));
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        unsigned *index = &mesh->mFaces[i / 3].mIndices[i % 3];
        mesh->mVertices[i] = shared[*index];
        *index = i;
    }
    return true;
}

/* Returns the group that the triangle uses, or NULL. */
static const group_t *paint_triangle(const painter_t *painter, const tag_t *tag,
                                     struct aiMesh *mesh, size_t face)
{
    static const char *const corners[] = {"p1", "p2", "p3"};
    const group_t *group = find_group(painter, tag_number(tag, "pid", painter->group));
    for (size_t i = 0; i < 3; i++) {
        size_t index = (size_t)tag_number(tag, corners[i], tag_number(tag, "p1", painter->index));
        bool known = group && index < BUFFER_COUNT(&group->entries, struct aiColor4D);
        struct aiColor4D entry =
            known ? BUFFER_ITEMS(&group->entries, struct aiColor4D)[index] : read_color(NULL);
        if (known && group->textured) {
            mesh->mTextureCoords[0][3 * face + i] = (struct aiVector3D){entry.r, entry.g, 0};
            entry = (struct aiColor4D){1, 1, 1, 1};
        }
        if (entry.a < 1)
            job_warn(painter->job, "its translucent colours are shown opaque");
        mesh->mColors[0][3 * face + i] = (struct aiColor4D){entry.r, entry.g, entry.b, 1};
    }
    return group;
}

static void paint_mesh(const painter_t *painter, tag_t *tag, struct aiMesh *mesh)
{
    if (!separate_corners(mesh))
        return;
    const group_t *first = NULL;
    bool mixed = false;
    for (size_t face = 0; face < mesh->mNumFaces && tag_next(tag);) {
        if (!tag_is(tag, "triangle"))
            continue;
        const group_t *group = paint_triangle(painter, tag, mesh, face);
        first = face++ == 0 ? group : first;
        mixed |= group != first && ((group && group->textured) || (first && first->textured));
    }
    if (mixed)
        job_warn(painter->job, "an object has a texture on only some of its triangles, or several "
                               "textures, and its colours may be wrong");
}

/* Assimp makes a mesh for each of the file's, in order. */
void threemf_paint(job_t *job, const buffer_t *xml, const struct aiScene *scene)
{
    painter_t painter = {.job = job};
    unsigned mesh = 0;
    for (tag_t tag = {.end = buffer_text(xml)}; tag_next(&tag);) {
        if (tag_is(&tag, "basematerials") || tag_is(&tag, "colorgroup") ||
            tag_is(&tag, "texture2dgroup")) {
            read_group(&painter, &tag);
        } else if (tag_is(&tag, "compositematerials") || tag_is(&tag, "multiproperties") ||
                   tag_is(&tag, "beamlattice")) {
            job_warn(job, "what it says in <%.*s> is left out", (int)(tag.attributes - tag.name),
                     tag.name);
        } else if (tag_is(&tag, "object")) {
            painter.group = tag_number(&tag, "pid", -1);
            painter.index = tag_number(&tag, "pindex", -1);
        } else if (tag_is(&tag, "mesh") && mesh++ < scene->mNumMeshes && painter.groups.size > 0) {
            paint_mesh(&painter, &tag, scene->mMeshes[mesh - 1]);
        }
    }
    for (size_t i = 0; i < BUFFER_COUNT(&painter.groups, group_t); i++)
        buffer_free(&BUFFER_ITEMS(&painter.groups, group_t)[i].entries);
    buffer_free(&painter.groups);
}
