// A rectangle of text over the native window's picture, as a strip of four corners.

uniform vec4 rectangle; // left, top, width and height, as shares of the window

out vec2 texture_place;

void main()
{
    texture_place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 place = rectangle.xy + texture_place * rectangle.zw;
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
}
