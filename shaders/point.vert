centroid out vec4 color;
flat out vec3 disc; // its centre and radius, in pixels

void main()
{
    vec4 world = to_world(position);
    gl_Position = snapped(camera * world);
    float pixels_per_unit = 0.5 * viewport.y * length(transpose(camera)[1].xyz) / gl_Position.w;
    float wanted = POINT_SIZE * length(row_x.xyz) * pixels_per_unit;
    float size = POINT_SIZE > 0.0 ? clamp(wanted, 1.5, 6.0 * line_width) : 2.0 * line_width;
    disc = vec3((gl_Position.xy / gl_Position.w * 0.5 + 0.5) * viewport, 0.55 * size);
    gl_PointSize = 1.1 * size + 2.0; // drivers differ at its edges, so the disc stays clear of them

    // Points with no normals darken with depth, which is all the shape that they can show.
    vec3 view = normalize(eye.xyz - eye.w * world.xyz);
    vec3 facing = turned_normal();
    facing = faceforward(facing, -view, facing);
    vec3 lit = skylight(facing, view) + 0.7 * light_color * max(dot(facing, light_direction), 0.0);
    float nearness = clamp(0.55 + 0.5 * dot(world.xyz, view) / scene_radius, 0.15, 1.0);
    vec3 level = dot(normal, normal) > 0.0 ? lit : vec3(POINT_SIZE > 0.0 ? nearness : 1.0);
    color = vec4(to_srgb(min(to_linear(own_color().rgb) * level, 1.0)), own_color().a);
}
