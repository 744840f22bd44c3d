// A corner of a ribbon: `normal` is the line's other end, and uv.x the side.

centroid out vec4 color;

// Moves an end that lies before the near plane along the line, onto that plane.
vec4 in_view(vec4 end, vec4 other)
{
    float depth = end.z + end.w;
    float other_depth = other.z + other.w;
    return depth < 0.0 && other_depth > 0.0 ? mix(end, other, depth / (depth - other_depth)) : end;
}

void main()
{
    vec4 own = camera * to_world(position);
    vec4 far = camera * to_world(normal);
    vec4 here = in_view(own, far);
    vec4 there = in_view(far, own);

    vec2 along = (there.xy / there.w - here.xy / here.w) * viewport;
    along /= max(length(along), 1e-9);
    // Each end overlaps its neighbour a little, which closes the joints of a curve.
    vec2 offset = uv.x * vec2(-along.y, along.x) - 0.5 * along;
    gl_Position = snapped(here + vec4(offset * line_width / viewport, -2e-5, 0.0) * here.w);
    color = own_color();
}
