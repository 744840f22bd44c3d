// Comes before every shader, after the version line of OpenGL 3.3 or WebGL2.

layout(std140) uniform frame {
    mat4 camera;          // world to clip space
    mat4 light;           // world to the shadow map's clip space
    vec4 eye;             // w is 0 where the view has no perspective
    vec3 light_direction; // toward the light
    float shadow_texel;   // its width in the world
    vec3 light_color;
    float ambient;
    vec2 viewport;
    float line_width;     // pixels
};

vec3 to_linear(vec3 srgb)
{
    return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

vec3 to_srgb(vec3 level)
{
    return mix(level * 12.92, 1.055 * pow(level, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, level));
}
