centroid in vec4 color;
flat in vec3 disc;

out vec4 pixel;

void main()
{
    if (distance(gl_FragCoord.xy, disc.xy) > disc.z)
        discard;
    pixel = color;
}
