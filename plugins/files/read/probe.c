/* Asks a codec about a file, and settles what its values stand for. */
#include <math.h>
#include <strings.h>

#include "common/earth.h"
#include "common/source.h"
#include "files/read/part.h"

static void choose_channel(oro_source *source, const char *name)
{
    static const char *const colors[] = {"gray", "r", "g", "b", "a"};
    source->channel_name = name;
    for (int32_t c = 0; c < (int32_t)ORO_COUNT(colors); c++)
        if (strcasecmp(name, colors[c]) == 0) {
            source->channel = c;
            source->channel_name = NULL;
        }
}

static void check_answer(oro_node *node, const read_options *o, const oro_source *source)
{
    if (o->samples.count && ((double)source->width != o->samples.values[0] ||
                             (double)source->height != o->samples.values[o->samples.count - 1]))
        oro_fail(node,
                 "\"%s\" has %" PRId64 " x %" PRId64 " samples; remove \"samples\", which is for "
                 "headerless files, and use resample for another size",
                 source->path, source->width, source->height);
    if ((source->channel || source->encoding) && !source->honors_channel)
        oro_fail(node, "\"%s\" has no colors; remove \"%s\"", source->path,
                 o->as == AS_COLOR ? "as"
                 : source->channel ? "channel"
                                   : "encoding");
    if (source->channel_name && !source->honors_name)
        oro_fail(node, "\"%s\" has no channel \"%s\"; %s", source->path, source->channel_name,
                 source->honors_channel ? "give gray, r, g, b or a" : "remove \"channel\"");
    if (source->epsg && !source->georef)
        oro_fail(node,
                 "\"%s\" has no coordinates for \"epsg\" to name; put its world file beside it",
                 source->path);
}

/* An image editor's TIFF is a picture too, whereas surveys have a place or a sign. */
static bool is_picture(const oro_source *source)
{
    return source->is_unitless ||
           (!source->georef && source->full_scale > 0 && source->full_scale <= UINT16_MAX &&
            source->full_scale != INT16_MAX && source->full_scale != INT8_MAX && !source->encoding);
}

static bool is_fraction(const read_options *o, const oro_source *source)
{
    return leaves_scale_open(o) && source->height_unit == 0 &&
           (source->records_range ? source->low == 0 && source->high == 1 : is_picture(source));
}

static void check_feet(oro_node *node, const read_options *o, const oro_source *source)
{
    if (leaves_scale_open(o) && source->height_unit == 0 && !source->is_unitless &&
        fabs(source->map_unit / FOOT - 1) < 1e-4)
        oro_fail(node,
                 "\"%s\" has its grid in feet, and does not say what its heights are in; give "
                 "height-unit=\"ft\", \"us-ft\" or \"m\"",
                 source->path);
}

static scale scale_of(oro_node *node, const read_options *o, const oro_source *source)
{
    scale by = {0, 1, source->full_scale > 0 ? source->full_scale : 1};
    if (o->range.count > 0) {
        by.low = o->range.values[0];
        by.rise = o->range.values[1] - by.low;
    } else if (o->as != AS_HEIGHT) {
        return by;
    } else if (source->records_range) {
        by.low = source->low;
        by.rise = source->high - by.low;
    } else if (source->height_unit > 0 && !source->encoding) {
        by.rise = source->height_unit * by.full_scale;
    } else if (!is_picture(source)) {
        by.full_scale = 1;
    }
    if (isnan(by.low))
        oro_fail(node,
                 "the range that is recorded beside \"%s\" is damaged, or was written for another "
                 "file of that name; give \"range\"",
                 source->path);
    if (!(fabs(by.low) + fabs(by.rise) < ABSURD_VALUE))
        oro_fail(node, "\"%s\" records a range that no height can have; give \"range\"",
                 source->path);
    return by;
}

/* A codec that was built with earlier headers gives a shorter struct. */
static void widen_georef(oro_node *node, oro_source *source)
{
    const oro_georef *given = source->georef;
    if (!given || !given->size || given->size >= sizeof *given)
        return;
    oro_georef *whole = memcpy(oro_alloc(node, 1, sizeof *whole), given, given->size);
    whole->size = sizeof *whole;
    source->georef = whole;
}

void probe_part(oro_node *node, const read_options *o, const char *file, int32_t color, part *p)
{
    oro_source *source = &p->source;
    *source = (oro_source){
        .size = sizeof *source,
        .type = ORO_HEIGHTMAP,
        .path = file,
        .stream = oro_open(node, file),
        .width = o->samples.count ? (int64_t)o->samples.values[0] : 0,
        .height = o->samples.count ? (int64_t)o->samples.values[o->samples.count - 1] : 0,
        .channel = color,
        .encoding = o->encoding,
        .big_endian = o->byte_order == ORDER_BIG,
        .states_byte_order = o->byte_order != ORO_ABSENT,
        .overrides_spacing = has_own_spacing(o) || (o->as != AS_HEIGHT && !node->frame),
        .epsg = o->epsg == ORO_ABSENT ? 0 : o->epsg,
        .wants_heights = o->as == AS_HEIGHT,
        .height_unit = meters_in_height_unit(o->height_unit)};
    if (!color)
        choose_channel(source, o->channel);
    p->codec = oro_find_reader(node, file, ORO_HEIGHTMAP);
    p->codec->probe(node, source);
    widen_georef(node, source);
    oro_close(node, source->stream);
    set_source_size(node, source, source->width, source->height);
    check_answer(node, o, source);
    check_feet(node, o, source);
    p->scale = scale_of(node, o, source);
    p->is_fraction = is_fraction(o, source);
    p->lattice = lattice_of_source(source);
    p->window = (oro_rect){0, 0, (int32_t)source->width, (int32_t)source->height};
}
