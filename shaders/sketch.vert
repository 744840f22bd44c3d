// A corner of a flat shape, in pixels of the picture.

#define TO_CLIP material[0]
#define OPACITY material[1].x

centroid out vec4 color;

void main()
{
    gl_Position = vec4(position.xy * TO_CLIP.xy + TO_CLIP.zw, position.z, 1.0);
    color = vec4(vertex_color.rgb, vertex_color.a * OPACITY);
}
