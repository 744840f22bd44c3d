// A corner of a normal's ribbon: uv.x is the side, and uv.y the end. Its colour is its direction.

#define LENGTH material[0].x

centroid out vec4 color;

void main()
{
    vec3 way = turned_normal();
    vec4 foot = camera * to_world(position);
    vec4 tip = foot + camera * vec4(way * LENGTH, 0.0);
    gl_Position = uv.y > 0.0 ? ribbon(tip, foot) : ribbon(foot, tip);
    color = vec4(min(0.6 + 0.55 * way, 1.0), 1.0);
}
