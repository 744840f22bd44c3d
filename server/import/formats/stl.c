/* Assimp reads a text STL only in small letters, and garbles the colours of a binary one. */
#include <ctype.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/import/formats/formats.h"
#include "server/import/sniff.h"

enum { COLOR_FLAG = 0x8000 };

void stl_mend(buffer_t *file)
{
    if (stl_is_binary(file) || strstr(file->data, "vertex"))
        return;
    for (size_t i = 0; i < file->size; i++)
        file->data[i] = (char)tolower((unsigned char)file->data[i]);
}

static uint16_t attribute_of(const buffer_t *file, size_t facet)
{
    uint16_t bits;
    memcpy(&bits, file->data + STL_HEADER + (facet + 1) * STL_TRIANGLE - sizeof bits, sizeof bits);
    return bits;
}

/* Materialise states a usual colour in the header, which a facet's flag selects, and has red in the
 * low bits. VisCAM's flag marks a facet's own colour, with blue in the low bits. */
void stl_paint(const buffer_t *file, const struct aiScene *scene)
{
    if (!stl_is_binary(file) || scene->mNumMeshes != 1)
        return;
    struct aiMesh *mesh = scene->mMeshes[0];
    const uint8_t *stated = memmem(file->data, STL_HEADER - 8, "COLOR=", 6);
    struct aiColor4D usual = {0.8F, 0.79F, 0.76F, 1};
    if (stated)
        usual = (struct aiColor4D){(float)stated[6] / 255, (float)stated[7] / 255,
                                   (float)stated[8] / 255, 1};

    /* Without any flag or colour set, the bytes are only padding. */
    size_t facets = mesh->mNumVertices / 3;
    bool used = false;
    for (size_t i = 0; !used && i < facets; i++)
        used = attribute_of(file, i) & (stated ? UINT16_MAX : COLOR_FLAG);
    mesh->mColors[0] = used || stated ? memory_alloc(3 * facets, sizeof usual) : NULL;

    for (size_t i = 0; mesh->mColors[0] && i < 3 * facets; i++) {
        uint16_t bits = attribute_of(file, i / 3);
        float low = (float)(bits & 31) / 31;
        float high = (float)(bits >> 10 & 31) / 31;
        struct aiColor4D own = {stated ? low : high, (float)(bits >> 5 & 31) / 31,
                                stated ? high : low, 1};
        bool flagged = bits & COLOR_FLAG;
        mesh->mColors[0][i] = used && flagged == !stated ? own : usual;
    }
}
