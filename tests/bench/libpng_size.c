/* Prints how many bytes a PNG file's image takes when libpng writes it with its defaults. */
#include <png.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    FILE *in = count == 2 ? fopen(arguments[1], "rb") : NULL, *out = tmpfile();
    if (!in || !out)
        return 1;
    png_structp reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop image = png_create_info_struct(reader);
    png_init_io(reader, in);
    png_read_png(reader, image, PNG_TRANSFORM_IDENTITY, NULL);
    png_init_io(writer, out);
    png_write_png(writer, image, PNG_TRANSFORM_IDENTITY, NULL);
    printf("%ld\n", ftell(out));
    return 0;
}
