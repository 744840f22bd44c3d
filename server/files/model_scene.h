/* The scene that shows a model by itself: an ordinary scene file, written for it. */
#ifndef SERVER_FILES_MODEL_SCENE_H
#define SERVER_FILES_MODEL_SCENE_H

#include "server/files/importer.h"

/* `file` is the model's name within the scene's folder. With several clips, each gets a button. */
void model_scene_write(const char *file, const imported_t *model, bool z_up, buffer_t *out);

#endif
