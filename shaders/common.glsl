// Comes before every shader, after the version line of OpenGL 3.3 or WebGL2.

layout(std140) uniform frame {
    mat4 camera;          // world to clip space
    mat4 light;           // world to the shadow map's clip space
    vec4 eye;             // w is 0 where the view has no perspective, and 1 in full
    vec3 light_direction; // toward the light
    float shadow_texel;   // its width in the world
    vec3 light_color;
    float ambient;
    vec2 viewport;
    float line_width;     // pixels
    float scene_radius;
};

vec3 to_linear(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_srgb(vec3 level)
{
    return mix(level * 12.92, 1.055 * pow(level, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, level));
}

// The sky lights from above, and a faint lamp at the eye keeps shape in the shade.
float skylight(vec3 normal, vec3 view)
{
    return ambient * (0.7 + 0.3 * normal.y + 0.6 * max(dot(normal, view), 0.0));
}

// client/render/passes.c fills these.
uniform vec4 material[4];
#define TILING material[0].xy
#define CUTOFF material[0].z
#define POINT_SIZE material[0].w
#define METAL material[1].x
#define ROUGHNESS material[1].y
#define UNLIT (material[1].z > 0.0)
#define BLENDS (material[1].w > 0.0)
#define EMISSION material[2].xyz
#define HAS_COLOR_MAP (material[2].w > 0.0)
#define HAS_EMISSION_MAP (material[3].x > 0.0)
#define HAS_METAL_MAP (material[3].y > 0.0)
#define NORMAL_SCALE material[3].z
#define HAS_OCCLUSION_MAP (material[3].w > 0.0)
