// Darkens a face and lights its edges, which thin as the triangles get small.

in vec3 corner;

out vec4 pixel;

void main()
{
    vec3 slope = sqrt(dFdx(corner) * dFdx(corner) + dFdy(corner) * dFdy(corner));
    vec3 away = corner / slope;
    float height = 1.0 / max(slope.x, max(slope.y, slope.z));
    float width = min(0.06 * height, 0.5 * line_width);
    float edge = clamp(width + 0.5 - min(away.x, min(away.y, away.z)), 0.0, min(3.0 * width + 0.3, 1.0));
    pixel = mix(vec4(0.02, 0.03, 0.05, 0.55), vec4(0.95, 0.97, 1.0, 1.0), edge);
}
