/* Prints whether the pointer of $DISPLAY is "shown" or "hidden". */
#include <X11/extensions/Xfixes.h>
#include <stdbool.h>
#include <stdio.h>

int main(void)
{
    Display *display = XOpenDisplay(NULL);
    XFixesCursorImage *image = display ? XFixesGetCursorImage(display) : NULL;
    if (!image)
        return 1;
    bool shown = false;
    for (int i = 0; i < image->width * image->height; i++)
        shown |= image->pixels[i] >> 24 != 0;
    fputs(shown ? "shown" : "hidden", stdout);
    XFree(image);
    return XCloseDisplay(display);
}
