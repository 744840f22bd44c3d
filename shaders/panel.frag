in vec2 texture_place;

out vec4 pixel;

void main()
{
    pixel = texture(color_map, texture_place);
}
