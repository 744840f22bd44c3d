/* Describes a scene's controls, for people and for a shell's own widgets. */
#ifndef CLIENT_CORE_LEGEND_H
#define CLIENT_CORE_LEGEND_H

#include "common/base/buffer.h"
#include "common/scene/scene.h"

/* Appends one line for each control: what to do, a tab, and what it does. */
void legend_write_help(const scene_t *scene, buffer_t *out);

/* The same for a touch screen, where keys and buttons are widgets that speak for themselves. */
void legend_write_gestures(const scene_t *scene, buffer_t *out);

/* Appends lines for the presenter's own keys, apart from those that the scene has taken. */
void legend_write_shortcuts(const scene_t *scene, buffer_t *out);

/* Adds the members "title", "params", "buttons" and "keys" to an open JSON object. */
void legend_write_widgets(const scene_t *scene, buffer_t *out);

#endif
