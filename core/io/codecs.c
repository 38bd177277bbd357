/* Chooses a codec for a file. */
#include "base/path.h"
#include "base/port_type.h"
#include "base/sized.h"
#include "compute/activity.h"
#include "io/files.h"

#include <stdlib.h>

enum { LONGEST_SIGNATURE = 32 };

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

static const oro_codec *choose_reader(oro_node *node, const char *path, uint32_t type)
{
    unsigned char head[LONGEST_SIGNATURE];
    oro_stream *stream = open_stream(node, path, 0);
    const size_t length = (size_t)stream_read(node, stream, 0, head, sizeof head);
    close_stream(node, stream);
    if (!length)
        fail_step(step_of(node), "%s is empty", path);

    const codec_list *codecs = &serving(node)->run->runtime->plugins.codecs;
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

/* A node of ABI 1 has a shorter oro_source, so its codec works on a full one behind `state`. */
typedef struct {
    oro_source source;
    const oro_codec *codec;
} widened_source;

static void call_widened(oro_node *node, oro_source *narrow, widened_source *wide,
                         void (*callback)(oro_node *, oro_source *))
{
    void *state = wide->source.state;
    memcpy(&wide->source, narrow, offsetof(oro_source, epsg));
    wide->source.size = sizeof(oro_source);
    wide->source.state = state;
    callback(node, &wide->source);
    wide->source.size = narrow->size;
    memcpy(narrow, &wide->source, offsetof(oro_source, epsg));
    wide->source.size = sizeof(oro_source);
    narrow->state = wide;
}

static void probe_widened(oro_node *node, oro_source *source)
{
    widened_source *wide = source->state = oro_alloc(node, 1, sizeof *wide);
    wide->codec = choose_reader(node, source->path, source->type ? source->type : ORO_HEIGHTMAP);
    call_widened(node, source, wide, wide->codec->probe);
}

static void load_widened(oro_node *node, oro_source *source)
{
    widened_source *wide = source->state;
    call_widened(node, source, wide, wide->codec->load);
}

static void region_widened(oro_node *node, const oro_source *source, oro_rect rect,
                           const oro_view *into)
{
    const widened_source *wide = source->state;
    oro_source current = wide->source;
    current.stream = source->stream;
    wide->codec->region(node, &current, rect, into);
}

const oro_codec *find_reader(oro_node *node, const char *path, uint32_t type)
{
    const oro_codec *codec = choose_reader(node, path, type);
    const module *caller = step_of(node)->type->module;
    if (!caller || caller->abi >= 2 || !codec->probe)
        return codec;
    oro_codec *adapted = oro_alloc(node, 1, sizeof *adapted);
    *adapted = *codec;
    adapted->probe = probe_widened;
    adapted->load = codec->load ? load_widened : NULL;
    adapted->region = codec->region ? region_widened : NULL;
    return adapted;
}

const oro_codec *find_codec(oro_node *node, const char *name)
{
    const codec_list *codecs = &serving(node)->run->runtime->plugins.codecs;
    for (size_t i = 0; i < codecs->count; i++)
        if (same(codecs->items[i]->name, name))
            return use_codec(step_of(node), codecs->items[i]);
    return NULL;
}

const oro_codec *find_writer(oro_node *node, const char *name, uint32_t type)
{
    const codec_list *codecs = &serving(node)->run->runtime->plugins.codecs;
    for (size_t i = 0; i < codecs->count; i++)
        if (codecs->items[i]->writes & type && has_extension(codecs->items[i], name))
            return use_codec(step_of(node), codecs->items[i]);
    fail_step(step_of(node), "cannot write %s to \"%s\"; use %s", type_names(type), name,
              known_extensions(codecs, type, true));
}

void write_file(oro_node *node, const char *name, const oro_dataset *data)
{
    output_file *file = declared_output(serving(node), name);
    if (!file->is_ours)
        return;
    oro_dataset current;
    copy_sized(&current, sizeof current, data);
    file->has_grid = current.type & ORO_RASTER;
    file->grid = current.grid;
    const oro_codec *codec = find_writer(node, name, current.type);
    if (codec->flags & ORO_CODEC_NEEDS_RANGE && current.type == ORO_HEIGHTMAP) {
        file->low = current.low;
        file->high = current.high;
    }
    oro_stream *stream = create_stream(node, name);
    /* A caller may keep more behind its dataset, so it is only replaced if it is of an
     * older age. */
    codec->write(node, data->size < sizeof current ? &current : data, stream);
    close_stream(node, stream);
}
