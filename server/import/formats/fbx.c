/* In an FBX's clips, Assimp applies post-rotations forward, where their inverses are meant. It also
 * loses the resting weights of blend shapes, and the start of a clip that moves only those. */
#include <assimp/cimport.h>
#include <string.h>

#include "server/import/formats/formats.h"

static void undo_in_clips(const struct aiScene *scene, const char *name, size_t length,
                          struct aiQuaternion inverse)
{
    for (unsigned clip = 0; clip < scene->mNumAnimations; clip++) {
        for (unsigned i = 0; i < scene->mAnimations[clip]->mNumChannels; i++) {
            const struct aiNodeAnim *channel = scene->mAnimations[clip]->mChannels[i];
            if (channel->mNodeName.length != length ||
                strncmp(channel->mNodeName.data, name, length) != 0)
                continue;
            /* Once to cancel what Assimp did, and once to do it rightly. */
            for (unsigned key = 0; key < 2 * channel->mNumRotationKeys; key++)
                aiQuaternionMultiply(&channel->mRotationKeys[key / 2].mValue, &inverse);
        }
    }
}

static void invert_post_rotations(const struct aiScene *scene, const struct aiNode *node)
{
    const char *name = node->mName.data;
    const char *suffix = strstr(name, FBX_HELPER "PostRotation");
    if (suffix) {
        struct aiVector3D ignored;
        struct aiQuaternion inverse;
        aiDecomposeMatrix(&node->mTransformation, &ignored, &inverse, &ignored);
        undo_in_clips(scene, name, (size_t)(suffix - name), inverse);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        invert_post_rotations(scene, node->mChildren[i]);
}

static void start_at_zero(const struct aiAnimation *clip)
{
    double start = 0;
    for (unsigned i = 0; i < clip->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *channel = clip->mMorphMeshChannels[i];
        if (channel->mNumKeys > 0 && channel->mKeys[0].mTime < start)
            start = channel->mKeys[0].mTime;
    }
    for (unsigned i = 0; i < clip->mNumMorphMeshChannels; i++) {
        for (unsigned key = 0; key < clip->mMorphMeshChannels[i]->mNumKeys; key++)
            clip->mMorphMeshChannels[i]->mKeys[key].mTime -= start;
    }
}

void fbx_mend(job_t *job, const struct aiScene *scene)
{
    if (scene->mRootNode)
        invert_post_rotations(scene, scene->mRootNode);
    for (unsigned i = 0; i < scene->mNumAnimations; i++) {
        if (scene->mAnimations[i]->mDuration < 0)
            start_at_zero(scene->mAnimations[i]);
    }
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        if (scene->mMeshes[i]->mNumAnimMeshes > 0)
            job_warn(job, "the resting weights of FBX blend shapes are not read; they rest at 0");
        for (unsigned shape = 0; shape < scene->mMeshes[i]->mNumAnimMeshes; shape++)
            scene->mMeshes[i]->mAnimMeshes[shape]->mWeight = 0;
    }
}
