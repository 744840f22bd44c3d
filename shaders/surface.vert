uniform vec2 tiling;

out vec3 world_normal;
out vec3 to_eye;
out vec3 shadow_place;
out vec2 texture_place;
centroid out vec4 color;

void main()
{
    vec4 world = to_world(position);
    gl_Position = snapped(camera * world);
    to_eye = eye.xyz - eye.w * world.xyz;
    texture_place = uv * tiling;
    color = vec4(to_linear(own_color().rgb), own_color().a);

    // The cofactors turn normals rightly under any scale, even 0 along one axis. The rows are
    // scaled first, so that millimetres and kilometres neither underflow nor overflow.
    float size = length(abs(row_x.xyz) + abs(row_y.xyz) + abs(row_z.xyz));
    vec3 x = row_x.xyz / size;
    vec3 y = row_y.xyz / size;
    vec3 z = row_z.xyz / size;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    world_normal = turned / max(length(turned), 1e-18) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);

    // Looked up a little off the lit side, a surface does not shadow itself.
    float side = dot(world_normal, light_direction) < 0.0 ? -1.0 : 1.0;
    world.xyz += world_normal * side * 2.0 * shadow_texel;
    shadow_place = (light * world).xyz * 0.5 + 0.5;
}
