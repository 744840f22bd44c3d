out vec3 world_normal;
out vec3 world_place;
out vec3 shadow_place;
out vec2 texture_place;
centroid out vec4 color; // linear, with the vertex's own opacity
flat out float opacity;  // the node's

void main()
{
    vec4 world = to_world(position);
    gl_Position = snapped(camera * world);
    world_place = world.xyz;
    world_normal = turned_normal();
    texture_place = uv * TILING;
    color = vec4(to_linear(own_color().rgb), vertex_color.a);
    opacity = part_color.a;

    // Looked up a little off the lit side, a surface does not shadow itself.
    float side = dot(world_normal, light_direction) < 0.0 ? -1.0 : 1.0;
    world.xyz += world_normal * side * 2.0 * shadow_texel;
    shadow_place = (light * world).xyz * 0.5 + 0.5;
}
