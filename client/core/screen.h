/* Where a picture goes. */
#ifndef CLIENT_CORE_SCREEN_H
#define CLIENT_CORE_SCREEN_H

#include <stdbool.h>

/* In pixels, from the picture's top left. */
typedef struct {
    float x, y, width, height;
} area_t;

typedef struct {
    float width, height; /* of the picture, in pixels */
    float top, bottom;   /* how much of it the shell's own texts and buttons take */
    bool projected;      /* a hall may be looking */
    bool bare;           /* it shows no text, and so no panels */
    area_t window;       /* the part that this screen shows; the viewer sets it */
} screen_t;

static inline bool area_holds(area_t area, double x, double y)
{
    return x >= area.x && x <= area.x + area.width && y >= area.y && y <= area.y + area.height;
}

static inline double area_aspect(area_t area)
{
    return (double)area.width / area.height;
}

static inline float area_shorter_side(area_t area)
{
    return area.width < area.height ? area.width : area.height;
}

#endif
