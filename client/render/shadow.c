#include "client/render/shadow.h"

#include <cglm/cglm.h>

#include "common/base/maths.h"

void shadow_init(shadow_t *shadow)
{
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    shadow->texture = gl_new_texture(GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glActiveTexture(GL_TEXTURE0);

    glGenFramebuffers(1, &shadow->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow->texture, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
}

void shadow_free(shadow_t *shadow)
{
    glDeleteFramebuffers(1, &shadow->framebuffer);
    glDeleteTextures(1, &shadow->texture);
}

float shadow_fit(const scene_t *scene, const camera_t *camera, mat4 light)
{
    /* Cover the scene, or only what is near the target when the camera is close to it. */
    double whole = 1.15 * scene->header->radius;
    double wanted = 0.9 * maths_max(camera->size, (1 - camera->orthographic) * camera->distance);
    double half = whole;
    for (int i = 0; i < 32 && half > 1.4 * wanted; i++)
        half /= 1.4;
    bool follows = half < whole || scene->header->eye_by_formula;
    double texel = 2 * half / SHADOW_SIZE;
    double depth = maths_min(3 * whole, 8 * half);

    vec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[2][i] = -scene->header->light_direction[i];
    glm_vec3_crossn(axes[2], fabsf(axes[2][1]) < 0.99F ? GLM_YUP : GLM_ZUP, axes[0]);
    glm_vec3_cross(axes[0], axes[2], axes[1]);

    glm_mat4_identity(light);
    for (int row = 0; row < 3; row++) {
        double reach = row < 2 ? half : depth;
        double centre = 0;
        for (int i = 0; i < 3; i++) {
            light[i][row] = (float)(axes[row][i] / reach);
            centre += axes[row][i] * (follows ? camera->target[i] : 0);
        }
        light[3][row] = (float)(-round(centre / texel) * texel / reach);
    }
    return (float)texel;
}
