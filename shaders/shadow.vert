out vec2 texture_place;

void main()
{
    gl_Position = light * to_world(position);
    texture_place = uv * TILING;
}
