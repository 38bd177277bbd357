/* ESRI ASCII grids: a header of keys and values, then the samples as text, north first. */
#include <float.h>
#include <math.h>

#include "common/bytes.h"
#include "common/commas.h"
#include "common/earth.h"
#include "common/pixels.h"
#include "common/sidecars.h"
#include "common/source.h"
#include "files/codecs/numbers.h"
#include "files/codecs/strips.h"
#include "files/esri/words.h"

enum { NCOLS, NROWS, XLLCORNER, YLLCORNER, XLLCENTER, YLLCENTER, CELLSIZE, DX, DY, NODATA, KEYS };
static const char *const key_names[KEYS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                            "xllcenter", "yllcenter",   "cellsize",  "dx",
                                            "dy",        "nodata_value"};

enum { USUAL_NODATA = -9999, WORDS_TO_SETTLE_COMMAS = 100000 };

typedef struct {
    words *words;
    double values[KEYS];
    bool has[KEYS];
    comma_evidence commas;
} parser;

static bool at_nan(const words *w)
{
    return word_is(w, "nan") || word_is(w, "-nan");
}

static double take_number(parser *p)
{
    words *w = p->words;
    double value = NAN;
    if (!decimal_parse(w->text, (size_t)w->length, &value) && !at_nan(w))
        oro_fail(w->node, "\"%s\", line %" PRId64 ": expected a number, found \"%s\"%s",
                 w->source->path, w->line, shown_word(w),
                 strchr(w->text, ',')
                     ? "; separate values with spaces, and write thousands with no comma"
                     : "");
    note_comma(w->node, &p->commas, w->text, (size_t)w->length, w->line);
    next_word(w);
    return value;
}

static int32_t key_at(const words *w)
{
    for (int32_t key = 0; key < KEYS; key++)
        if (word_is(w, key_names[key]))
            return key;
    return word_is(w, "xllcentre")   ? XLLCENTER
           : word_is(w, "yllcentre") ? YLLCENTER
           : word_is(w, "nodata")    ? NODATA
                                     : KEYS;
}

static void require(const parser *p, bool is_there, const char *what)
{
    const words *w = p->words;
    if (!is_there)
        oro_fail(w->node,
                 "\"%s\", line %" PRId64
                 ": found \"%s\", but the header of an ESRI ASCII grid needs %s",
                 w->source->path, w->line, shown_word(w), what);
}

/* Leaves the parser at the first sample. */
static parser read_header(oro_node *node, const oro_source *source)
{
    parser p = {.words = open_words(node, source)};
    for (int32_t key; (key = key_at(p.words)) != KEYS;) {
        if (p.has[key])
            oro_fail(node, "\"%s\", line %" PRId64 ": %s is given twice", source->path,
                     p.words->line, key_names[key]);
        next_word(p.words);
        p.values[key] = take_number(&p);
        p.has[key] = true;
    }
    require(&p, p.has[NCOLS] && p.has[NROWS], "ncols and nrows");
    require(&p, p.has[XLLCORNER] != p.has[XLLCENTER], "one of xllcorner and xllcenter");
    require(&p, p.has[YLLCORNER] != p.has[YLLCENTER], "one of yllcorner and yllcenter");
    require(&p, p.has[DX] == p.has[DY] && p.has[DX] != p.has[CELLSIZE],
            "either cellsize, or dx and dy");
    return p;
}

static int64_t count_in(const parser *p, int32_t key)
{
    const double value = p->values[key];
    if (!(fabs(value) < 1e15) || value != floor(value))
        oro_fail(p->words->node, "\"%s\": %s is %g, which is no number of samples",
                 p->words->source->path, key_names[key], value);
    return (int64_t)value;
}

static placement placement_in_header(const parser *p, const oro_source *source)
{
    const double *v = p->values;
    const double across = v[p->has[DX] ? DX : CELLSIZE], down = v[p->has[DY] ? DY : CELLSIZE];
    if (!(across > 0 && down > 0))
        oro_fail(p->words->node, "\"%s\" has a cell size of %g by %g, which must be above 0",
                 source->path, across, down);
    const double south = p->has[YLLCENTER] ? v[YLLCENTER] : v[YLLCORNER] + down / 2;
    return (placement){p->has[XLLCENTER] ? v[XLLCENTER] : v[XLLCORNER] + across / 2,
                       south + down * (double)(source->height - 1),
                       across,
                       down,
                       0,
                       0};
}

/* No-data is compared as a float, since programs print the largest one to different lengths. */
static float as_float(double value)
{
    return value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : (float)value;
}

static float take_sample(parser *p)
{
    const int64_t line = p->words->line;
    const double value = take_number(p);
    if (p->has[NODATA] && as_float(value) == as_float(p->values[NODATA]))
        return NAN;
    if (fabs(value) > FLT_MAX)
        oro_fail(p->words->node,
                 "\"%s\", line %" PRId64
                 ": %g is no height; if it marks voids, make it the NODATA_value",
                 p->words->source->path, line, value);
    return (float)value;
}

/* Reads on for as long as the samples lie within 0 to 1. */
static bool is_normalized(oro_node *node, const oro_source *source)
{
    parser p = read_header(node, source);
    float_range seen = NO_FLOATS;
    for (int64_t i = 1; p.words->length && is_within_one(seen); i++) {
        widen_range(&(float){take_sample(&p)}, 1, &seen);
        if (i % WORD_BUFFER == 0)
            oro_progress(node, 0);
    }
    return holds_fractions(seen);
}

static void grid_probe(oro_node *node, oro_source *source)
{
    parser p = read_header(node, source);
    for (int32_t i = 0; p.commas.doubtful && !p.commas.are_decimal && p.words->length &&
                        i < WORDS_TO_SETTLE_COMMAS;
         i++)
        take_number(&p);
    check_commas(node, source->path, &p.commas);
    const int64_t width = count_in(&p, NCOLS);
    set_source_size(node, source, width, count_in(&p, NROWS));
    const int64_t bytes = oro_stream_size(node, source->stream);
    if (bytes < 2 * source->width * source->height)
        oro_fail(node,
                 "\"%s\" claims %" PRId64 " x %" PRId64 " samples, which its %" PRId64
                 " bytes cannot hold",
                 source->path, source->width, source->height, bytes);

    const placement at = placement_in_header(&p, source);
    map_system system = {.units = {1, 1}};
    if (source->epsg || find_sidecar(node, source->path, "prj"))
        need_gis(node, source->path)->read_system(node, source, &system);
    else
        check_bare_degrees(node, source, at);
    scale_source(source, system.height_unit, 1, 0);
    place_source(node, source, &system, at);
    read_gis_sidecars(node, source);
    source->is_unitless =
        source->wants_heights && source->height_unit == 0 && is_normalized(node, source);
}

static void grid_load(oro_node *node, oro_source *source)
{
    parser p = read_header(node, source);
    const int64_t expected = source->width * source->height;
    source->samples = oro_alloc(node, expected, sizeof *source->samples);
    int64_t found = 0;
    for (; p.words->length; found++) {
        const float sample = take_sample(&p);
        if (found < expected)
            source->samples[found] = sample;
        if (found % WORD_BUFFER == 0)
            oro_progress(node, found < expected ? (double)found / (double)expected : 1);
    }
    if (found != expected)
        oro_fail(node,
                 "\"%s\" has %" PRId64 " samples, but its header's %" PRId64 " x %" PRId64
                 " are %" PRId64,
                 source->path, found, source->width, source->height, expected);
    check_commas(node, source->path, &p.commas);
}

static void emit_text(oro_node *node, const strip_writer *writer, strip floats)
{
    const int64_t width = writer->data->grid.width, count = floats.rows * width;
    char *text = oro_scratch(node, count, ORO_NUMBER_SIZE + 1), *end = text;
    for (int64_t i = 0; i < count; i++) {
        const float value = get_float(floats.bytes + 4 * i, false);
        end += oro_format_number(node, end, isnan(value) ? USUAL_NODATA : (double)value, 1);
        /* GDAL takes a grid with no point near its start for integers. */
        if (i == 0 && strspn(text, "-0123456789") >= (size_t)(end - text))
            end = (char *)memcpy(end, ".0", sizeof ".0") + 2;
        *end++ = (i + 1) % width ? ' ' : '\n';
    }
    oro_take_turn(node);
    oro_append(node, writer->stream, text, end - text);
}

static void grid_write(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const placement at = upright_placement_of(data);
    oro_print(node, stream, "ncols %" PRId64 "\nnrows %" PRId64 "\nxllcorner %s\nyllcorner %s\n",
              data->grid.width, data->grid.height, number_text(node, at.east - at.across / 2),
              number_text(node, at.north - at.down * ((double)data->grid.height - 0.5)));
    if (fabs(at.across - at.down) <= 1e-12 * at.across)
        oro_print(node, stream, "cellsize %s\n", number_text(node, at.across));
    else
        oro_print(node, stream, "dx %s\ndy %s\n", number_text(node, at.across),
                  number_text(node, at.down));
    if (data->has_voids)
        oro_print(node, stream, "NODATA_value %d\n", USUAL_NODATA);
    write_strips(node, &(strip_writer){data, stream, 4 * data->grid.width, .pack = pack_floats,
                                       .emit = emit_text});
}

/* "ncols" and "NCOLS", also after the marks of UTF-8 and UTF-16. */
static const char SIGNATURES[] = "6e636f6c73 4e434f4c53 efbbbf6e636f6c73 efbbbf4e434f4c53 "
                                 "fffe6e0063006f006c007300 fffe4e0043004f004c005300";

const oro_codec esri_codec =
    ORO_CODEC(.name = "ESRI ASCII", .extensions = "asc", .signatures = SIGNATURES,
              .reads = ORO_HEIGHTMAP, .writes = ORO_HEIGHTMAP,
              .flags = ORO_CODEC_NEEDS_PRJ | ORO_CODEC_MARKS_VOIDS, .probe = grid_probe,
              .load = grid_load, .write = grid_write,
              .doc = "Meters as text, with a position and a cell size.");
