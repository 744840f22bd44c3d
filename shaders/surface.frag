uniform sampler2D picture;
uniform sampler2DShadow shadow_map;

in vec3 world_normal;
in vec3 to_eye;
in vec3 shadow_place;
in vec2 texture_place;
centroid in vec4 color;

out vec4 pixel;

// Four filtered lookups, which together cover three texels each way.
float sunlight()
{
    float reach = 0.6 / float(textureSize(shadow_map, 0).x);
    float lit = texture(shadow_map, shadow_place + vec3(reach, reach, 0.0)) +
                texture(shadow_map, shadow_place + vec3(-reach, reach, 0.0)) +
                texture(shadow_map, shadow_place + vec3(reach, -reach, 0.0)) +
                texture(shadow_map, shadow_place + vec3(-reach, -reach, 0.0));
    vec3 edge = abs(shadow_place * 2.0 - 1.0);
    return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, max(edge.x, max(edge.y, edge.z))));
}

void main()
{
    vec4 base = color * texture(picture, texture_place);
    if (base.a < 0.5 * color.a)
        discard;
    vec3 normal = normalize(world_normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 view = normalize(to_eye);

    // The sky lights from above, and a faint lamp at the eye keeps shape in the shade.
    float around = ambient * (0.7 + 0.3 * normal.y + 0.6 * max(dot(normal, view), 0.0));
    vec3 direct = light_color * max(dot(normal, light_direction), 0.0) * sunlight();
    float gloss = pow(max(dot(normal, normalize(view + light_direction)), 0.0), 48.0);
    vec3 level = base.rgb * (around + 0.7 * direct) + 0.12 * gloss * direct;
    pixel = vec4(to_srgb(clamp(level, 0.0, 1.0)), color.a);
}
