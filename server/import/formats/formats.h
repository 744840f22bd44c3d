/* What Assimp gets wrong in the formats other than glTF. A file is mended before Assimp reads it,
 * or the scene afterwards. Each file here has passed sniff_model(). */
#ifndef SERVER_IMPORT_FORMATS_FORMATS_H
#define SERVER_IMPORT_FORMATS_FORMATS_H

#include <assimp/scene.h>

#include "server/import/job.h"

/* Joins the material files that it names into `materials`, which it then names as OBJ_MATERIALS. */
#define OBJ_MATERIALS "scenecast-materials.mtl"
bool obj_mend(job_t *job, buffer_t *file, buffer_t *materials);

void stl_mend(buffer_t *file);
void stl_paint(const buffer_t *file, const struct aiScene *scene);

bool ply_mend(job_t *job, buffer_t *file);

/* Assimp can follow a DAE's bones and clips only if it knows the nodes by their ids. */
typedef struct {
    buffer_t names;
    bool declares_up;
} dae_t;

dae_t dae_mend(job_t *job, buffer_t *file);

/* The name that the file gave to the node of this id, or else the id. */
const char *dae_node_name(const dae_t *dae, const char *id);

#define FBX_HELPER "_$AssimpFbx$_" /* follows a node's name in those of its helpers */
void fbx_mend(job_t *job, const struct aiScene *scene);

/* Finds the model's XML in a 3MF, and refuses the extensions that it cannot do without. */
bool threemf_open(job_t *job, const buffer_t *file, buffer_t *xml);
void threemf_paint(job_t *job, const buffer_t *xml, const struct aiScene *scene);

#endif
