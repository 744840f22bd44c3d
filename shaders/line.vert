// A corner of a ribbon: `normal` is the line's other end.

centroid out vec4 color;

void main()
{
    gl_Position = ribbon(camera * to_world(position), camera * to_world(normal));
    color = own_color();
}
