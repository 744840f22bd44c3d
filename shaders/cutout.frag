// The shadow of something with holes in its texture, such as a leaf.

in vec2 texture_place;
in float opacity;

void main()
{
    if (opacity * texture(color_map, texture_place).a < CUTOFF)
        discard;
}
