// Imported models: glTF's metal and roughness, under the scene's light and a plain studio sky.

uniform sampler2D emission_map;
uniform sampler2D metal_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;

in vec3 world_normal;
in vec3 world_place;
in vec3 shadow_place;
in vec2 texture_place;
centroid in vec4 color;
flat in float opacity;

out vec4 pixel;

// The directions of u and v come from how they change across the pixel, so no tangents are sent.
vec3 bumped(vec3 normal)
{
    vec3 across = cross(dFdy(world_place), normal);
    vec3 along = cross(normal, dFdx(world_place));
    float size = max(length(across), length(along));
    across /= size;
    along /= size;
    vec3 u = across * dFdx(texture_place.x) + along * dFdy(texture_place.x);
    vec3 v = across * dFdx(texture_place.y) + along * dFdy(texture_place.y);
    vec3 bump = texture(normal_map, texture_place).xyz * 2.0 - 1.0;
    // Green is up the picture, where v counts down it.
    vec3 tilt = bump.x * u / max(length(u), 1e-12) - bump.y * v / max(length(v), 1e-12);
    return normalize(tilt * NORMAL_SCALE * (gl_FrontFacing ? 1.0 : -1.0) + normal * bump.z);
}

// What a surface mirrors: a bright sky over a dark floor, blurred by its roughness.
float surroundings(vec3 direction, float roughness)
{
    float blur = 0.08 + roughness;
    return ambient * mix(0.55, 2.3, smoothstep(-blur, blur, direction.y + 0.15));
}

// GGX, times pi, with the usual approximation of its visibility term.
float highlight(vec3 normal, vec3 view, vec3 halfway, float roughness)
{
    float width = roughness * roughness;
    float facing = max(dot(normal, halfway), 0.0);
    float spread = width / (1.0 + facing * facing * (width * width - 1.0));
    float to_light = max(dot(normal, light_direction), 0.0);
    float to_view = max(dot(normal, view), 0.05);
    return spread * spread * 0.5 / mix(2.0 * to_light * to_view, to_light + to_view, width);
}

vec3 shade(vec3 base)
{
    vec3 normal = normalize(world_normal) * (gl_FrontFacing ? 1.0 : -1.0);
    vec3 view = normalize(eye.xyz - eye.w * world_place);
    vec2 finish = vec2(ROUGHNESS, METAL);
    vec3 glow = EMISSION;
    float open = 1.0;
    if (NORMAL_SCALE != 0.0)
        normal = bumped(normal);
    if (HAS_METAL_MAP)
        finish *= texture(metal_map, texture_place).gb;
    if (HAS_EMISSION_MAP)
        glow *= texture(emission_map, texture_place).rgb;
    if (HAS_OCCLUSION_MAP)
        open = texture(occlusion_map, texture_place).r;
    finish = clamp(finish, vec2(0.15, 0.0), vec2(1.0));

    vec3 matt = base * (1.0 - finish.y);
    vec3 sheen = mix(vec3(0.04), base, finish.y);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 5.0) * (1.0 - finish.x);
    vec3 direct = 0.7 * light_color * max(dot(normal, light_direction), 0.0) * sunlight(shadow_place);
    vec3 around = matt * skylight(normal, view) +
                  mix(sheen, vec3(1.0), grazing) * surroundings(reflect(-view, normal), finish.x);
    float gloss = highlight(normal, view, normalize(view + light_direction), finish.x);
    return glow + open * around + direct * (matt + sheen * gloss);
}

void main()
{
    vec4 base = color;
    if (HAS_COLOR_MAP)
        base *= texture(color_map, texture_place);
    vec3 level = UNLIT ? base.rgb : shade(base.rgb);
    if (base.a < CUTOFF)
        discard;
    pixel = vec4(to_srgb(clamp(level, 0.0, 1.0)), BLENDS ? base.a * opacity : opacity);
}
