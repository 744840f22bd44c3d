void main()
{
    gl_Position = light * to_world(position);
}
