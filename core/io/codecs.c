/* Chooses a codec for a file. */
#include "base/path.h"
#include "base/port_type.h"
#include "base/sized.h"
#include "compute/activity.h"
#include "io/files.h"
#include "io/georef.h"

#include <stdlib.h>

enum { LONGEST_SIGNATURE = 32 };

/* Before it, a node's oro_source was shorter than a codec takes it to be. */
enum { OLDEST_ABI_FOR_CODECS = 2 };

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}

static bool has_extension(const codec_entry *codec, const char *path)
{
    const char *extension = extension_of(path);
    const size_t length = strlen(extension);
    for (const char *word = codec->extensions; *word;
         word += strcspn(word, " "), word += *word == ' ')
        if (length && strcspn(word, " ") == length &&
            same_but_for_case(copy_bytes(word, length), extension))
            return true;
    return false;
}

static bool starts_like(const char *signatures, const unsigned char *head, size_t length)
{
    const string_list words = split(signatures, " ");
    for (size_t n = 0; n < words.count; n++) {
        const char *hex = words.items[n];
        size_t i = 0;
        while (i < length && hex[2 * i] && hex[2 * i + 1] &&
               strtoul(copy_bytes(hex + 2 * i, 2), NULL, 16) == head[i])
            i++;
        if (!hex[2 * i])
            return true;
    }
    return false;
}

static const char *known_extensions(const codec_list *codecs, uint32_t type, bool to_write)
{
    string_list all = {0};
    for (size_t n = 0; n < codecs->count; n++) {
        const string_list words = split(codecs->items[n]->extensions, " ");
        for (size_t i = 0; type & (to_write ? codecs->items[n]->writes : codecs->items[n]->reads) &&
                           i < words.count;
             i++)
            APPEND(all, format(".%s", words.items[i]));
    }
    sort_strings(&all);
    return all.count ? joined(&all, "or") : "a plugin with a codec for it";
}

static const oro_codec *use_codec(step *user, const codec_entry *entry)
{
    const module *own = user->type->module;
    if (own && own->abi < OLDEST_ABI_FOR_CODECS)
        fail_step(user,
                  "the plugin \"%s\" in %s is too old to use today's codecs; build it again with "
                  "the headers of orograph " PACKAGE_VERSION,
                  own->name, own->path);
    const oro_codec *codec = open_codec(entry);
    if (!codec)
        fail_step(user, "the %s codec in %s did not load", entry->name, entry->module->path);
    bool is_known = false;
    for (size_t i = 0; i < user->codecs.count; i++)
        is_known |= user->codecs.items[i] == entry;
    if (user->phase == PREPARING && !is_known)
        APPEND(user->codecs, entry);
    return codec;
}

const oro_codec *find_reader(oro_node *node, const char *path, uint32_t type)
{
    unsigned char head[LONGEST_SIGNATURE];
    oro_stream *stream = open_stream(node, path, 0);
    const size_t length = (size_t)stream_read(node, stream, 0, head, sizeof head);
    close_stream(node, stream);
    if (!length)
        fail_step(step_of(node), "%s is empty", path);

    const codec_list *codecs = &step_of(node)->run->runtime->plugins.codecs;
    const codec_entry *by_name = NULL;
    for (size_t i = 0; i < codecs->count; i++) {
        const codec_entry *codec = codecs->items[i];
        if (codec->reads & type && starts_like(codec->signatures, head, length))
            return use_codec(step_of(node), codec);
        if (codec->reads & type && has_extension(codec, path) && !by_name)
            by_name = codec;
    }
    if (starts_like("504b0304 1f8b08", head, length) &&
        !(by_name && has_extension(by_name, "any.zip")))
        fail_step(step_of(node), "%s is a %s archive; unzip it, and read the file inside", path,
                  head[0] == 'P' ? "zip" : "gzip");
    if (!by_name)
        fail_step(step_of(node), "cannot read %s as %s; use %s", path, type_names(type),
                  known_extensions(codecs, type, false));
    return use_codec(step_of(node), by_name);
}

const oro_codec *find_codec(oro_node *node, const char *name)
{
    const codec_list *codecs = &step_of(node)->run->runtime->plugins.codecs;
    for (size_t i = 0; i < codecs->count; i++)
        if (same(codecs->items[i]->name, name))
            return use_codec(step_of(node), codecs->items[i]);
    return NULL;
}

const oro_codec *find_writer(oro_node *node, const char *name, uint32_t type)
{
    const codec_list *codecs = &step_of(node)->run->runtime->plugins.codecs;
    for (size_t i = 0; i < codecs->count; i++)
        if (codecs->items[i]->writes & type && has_extension(codecs->items[i], name))
            return use_codec(step_of(node), codecs->items[i]);
    fail_step(step_of(node), "cannot write %s to \"%s\"; use %s", type_names(type), name,
              known_extensions(codecs, type, true));
}

void write_file(oro_node *node, const char *name, const oro_dataset *given)
{
    output_file *file = declared_output(step_of(node), name);
    if (!file->is_ours)
        return;
    oro_dataset data;
    copy_sized(&data, sizeof data, given);
    data.size = sizeof data;
    data.georef = adopt_georef(data.georef);
    file->has_grid = data.type & ORO_RASTER;
    file->grid = data.grid;
    const oro_codec *codec = find_writer(node, name, data.type);
    if (codec->flags & ORO_CODEC_NEEDS_RANGE && data.type == ORO_HEIGHTMAP) {
        file->low = data.low;
        file->high = data.high;
    }
    oro_stream *stream = create_stream(node, name);
    codec->write(node, &data, stream);
    close_stream(node, stream);
}
