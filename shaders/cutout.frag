// The shadow of something with holes in its texture, such as a leaf.

in vec2 texture_place;

void main()
{
    if (texture(color_map, texture_place).a < CUTOFF)
        discard;
}
