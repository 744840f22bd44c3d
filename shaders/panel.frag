uniform sampler2D picture;

in vec2 texture_place;

out vec4 pixel;

void main()
{
    pixel = texture(picture, texture_place);
}
