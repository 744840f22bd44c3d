// Comes before every fragment shader: what lit surfaces share.

uniform sampler2D color_map;
uniform sampler2DShadow shadow_map;

// Four filtered lookups, which together cover three texels each way.
float sunlight(vec3 place)
{
    float reach = 0.6 / float(textureSize(shadow_map, 0).x);
    float lit = texture(shadow_map, place + vec3(reach, reach, 0.0)) +
                texture(shadow_map, place + vec3(-reach, reach, 0.0)) +
                texture(shadow_map, place + vec3(reach, -reach, 0.0)) +
                texture(shadow_map, place + vec3(-reach, -reach, 0.0));
    vec3 edge = abs(place * 2.0 - 1.0);
    return mix(lit / 4.0, 1.0, smoothstep(0.9, 1.0, max(edge.x, max(edge.y, edge.z))));
}
