#include "common/sidecars.h"

#include "common/gis.h"

bool is_present(oro_node *node, const char *path)
{
    oro_stream *stream = oro_open_if_present(node, path);
    if (stream)
        oro_close(node, stream);
    return stream;
}

/* The dot before a name's extension, or else its end. */
static const char *end_of_stem(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

static void change_case(char *text, char from, char to)
{
    for (; *text; text++)
        if (*text >= from && *text <= from + ('z' - 'a'))
            *text = (char)(*text - from + to);
}

const char *find_sidecar(oro_node *node, const char *path, const char *extensions)
{
    const int stem = (int)(end_of_stem(path) - path);
    const char *found = NULL;
    for (const char *word = extensions; *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        char *name = oro_format(node, "%.*s.%.*s", stem, path, length, word);
        word += length;
        change_case(name + stem, 'A', 'a');
        bool is_there = is_present(node, name);
        if (!is_there) {
            change_case(name + stem, 'a', 'A');
            is_there = is_present(node, name);
        }
        if (is_there && !found)
            found = name;
        else
            oro_release(node, name);
    }
    return found;
}

static const char *world_file_extensions(oro_node *node, const char *path)
{
    const char *dot = end_of_stem(path);
    const size_t length = strlen(dot);
    /* A .png has a .pgw or a .pngw. */
    return length < 2 ? "wld" : oro_format(node, "%c%cw %sw wld", dot[1], dot[length - 1], dot + 1);
}

const char *find_world_file(oro_node *node, const char *path)
{
    return find_sidecar(node, path, world_file_extensions(node, path));
}

void read_gis_sidecars(oro_node *node, oro_source *source)
{
    const bool has_world_file = find_world_file(node, source->path);
    if ((is_present(node, oro_format(node, "%s.aux.xml", source->path)) || has_world_file) &&
        (!source->overrides_spacing || oro_find_codec(node, "GDAL")))
        need_gis(node, source->path)->read_sidecars(node, source);
}
