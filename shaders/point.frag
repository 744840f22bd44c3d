centroid in vec4 color;

out vec4 pixel;

void main()
{
    if (length(gl_PointCoord - 0.5) > 0.56)
        discard;
    pixel = color;
}
