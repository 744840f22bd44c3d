// Comes before every vertex shader: a vertex_t, and the placement_t of its instance.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec4 row_x;
layout(location = 5) in vec4 row_y;
layout(location = 6) in vec4 row_z;
layout(location = 7) in vec4 part_color;

vec4 to_world(vec3 point)
{
    vec4 place = vec4(point, 1.0);
    return vec4(dot(row_x, place), dot(row_y, place), dot(row_z, place), 1.0);
}

// Drivers round a vertex to a 16th of a pixel or to a 256th, and so shade a whole level edge
// differently. The middle of an eighth is exact for all of them, and is never on a sample.
vec4 snapped(vec4 clip)
{
    vec2 eighths = 4.0 * viewport;
    vec2 place = (floor(clip.xy / clip.w * eighths) + 0.5) / eighths;
    return clip.w > 0.0 ? vec4(place * clip.w, clip.zw) : clip;
}

// Moves an end that lies before the near plane along the line, onto that plane.
vec4 in_view(vec4 end, vec4 other)
{
    float depth = end.z + end.w;
    float other_depth = other.z + other.w;
    return depth < 0.0 && other_depth > 0.0 ? mix(end, other, depth / (depth - other_depth)) : end;
}

// Widens one end of a line, to the side that uv.x gives.
vec4 ribbon(vec4 own, vec4 far)
{
    vec4 here = in_view(own, far);
    vec4 there = in_view(far, own);
    vec2 along = (there.xy / there.w - here.xy / here.w) * viewport;
    along /= max(length(along), 1e-9);
    // Each end overlaps its neighbour a little, which closes the joints of a curve.
    vec2 offset = uv.x * vec2(-along.y, along.x) - 0.5 * along;
    return snapped(here + vec4(offset * line_width / viewport, -2e-5, 0.0) * here.w);
}

// In sRGB.
vec4 own_color()
{
    return vertex_color * clamp(part_color, 0.0, 1.0);
}

// The cofactors turn normals rightly under any scale, even 0 along one axis. The rows are scaled
// first, so that millimetres and kilometres neither underflow nor overflow.
vec3 turned_normal()
{
    float size = length(abs(row_x.xyz) + abs(row_y.xyz) + abs(row_z.xyz));
    vec3 x = row_x.xyz / size;
    vec3 y = row_y.xyz / size;
    vec3 z = row_z.xyz / size;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    return turned / max(length(turned), 1e-18) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);
}
