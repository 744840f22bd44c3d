// Triangles that share no vertices, so that each corner can be told from the others.

out vec3 corner;

void main()
{
    gl_Position = snapped(camera * to_world(position));
    corner = vec3(equal(ivec3(gl_VertexID % 3), ivec3(0, 1, 2)));
}
