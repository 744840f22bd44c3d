out vec2 texture_place;
out float opacity;

void main()
{
    gl_Position = light * to_world(position);
    texture_place = uv * TILING;
    opacity = own_color().a;
}
