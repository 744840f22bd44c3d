// A scene's own shapes: matt, with a little gloss.

in vec3 world_normal;
in vec3 world_place;
in vec3 shadow_place;
in vec2 texture_place;
centroid in vec4 color;
flat in float opacity;

out vec4 pixel;

void main()
{
    vec4 base = color * texture(color_map, texture_place);
    if (base.a < CUTOFF)
        discard;
    vec3 normal = normalize(world_normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 view = normalize(eye.xyz - eye.w * world_place);

    vec3 direct = light_color * max(dot(normal, light_direction), 0.0) * sunlight(shadow_place);
    float gloss = pow(max(dot(normal, normalize(view + light_direction)), 0.0), 48.0);
    vec3 level = base.rgb * (skylight(normal, view) + 0.7 * direct) + 0.12 * gloss * direct;
    pixel = vec4(to_srgb(clamp(level, 0.0, 1.0)), opacity);
}
