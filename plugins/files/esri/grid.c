/* ESRI ASCII grids: a header of keys and values, then the samples as text, north first. */
#include <float.h>
#include <math.h>

#include "common/bytes.h"
#include "common/earth.h"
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
    bool has_decimal_commas; /* some comma can be nothing else */
    const char *doubtful;    /* the first number whose comma might mark thousands */
    int64_t doubtful_line;
} parser;

static void note_comma(parser *p)
{
    const words *w = p->words;
    const char *comma = memchr(w->text, ',', (size_t)w->length);
    if (!comma)
        return;
    const char *digits = w->text + strspn(w->text, "+-");
    if (comma == digits || comma - digits > 3 || *digits == '0' ||
        strlen(comma) != strlen(",000") || strspn(comma + 1, "0123456789") != 3) {
        p->has_decimal_commas = true;
    } else if (!p->doubtful) {
        p->doubtful = shown_word(w);
        p->doubtful_line = w->line;
    }
}

static void check_commas(const parser *p)
{
    if (p->doubtful && !p->has_decimal_commas)
        oro_fail(p->words->node,
                 "\"%s\", line %" PRId64
                 ": the comma in \"%s\" is ambiguous; write decimals with a "
                 "point, and thousands with no mark",
                 p->words->source->path, p->doubtful_line, p->doubtful);
}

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
    note_comma(p);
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

static placement placement_in(const parser *p, const oro_source *source)
{
    const double *v = p->values;
    const double across = v[p->has[DX] ? DX : CELLSIZE], down = v[p->has[DY] ? DY : CELLSIZE];
    const double south = p->has[YLLCENTER] ? v[YLLCENTER] : v[YLLCORNER] + down / 2;
    return (placement){p->has[XLLCENTER] ? v[XLLCENTER] : v[XLLCORNER] + across / 2,
                       south + down * (double)(source->height - 1),
                       across,
                       down,
                       0,
                       0};
}

static void grid_probe(oro_node *node, oro_source *source)
{
    parser p = read_header(node, source);
    for (int32_t i = 0;
         p.doubtful && !p.has_decimal_commas && p.words->length && i < WORDS_TO_SETTLE_COMMAS; i++)
        take_number(&p);
    check_commas(&p);
    const int64_t width = count_in(&p, NCOLS);
    set_source_size(node, source, width, count_in(&p, NROWS));
    const int64_t bytes = oro_stream_size(node, source->stream);
    if (bytes < 2 * source->width * source->height)
        oro_fail(node,
                 "\"%s\" claims %" PRId64 " x %" PRId64 " samples, which its %" PRId64
                 " bytes cannot hold",
                 source->path, source->width, source->height, bytes);

    const placement at = placement_in(&p, source);
    map_system system = {.units = {1, 1}};
    if (source->epsg || find_sidecar(node, source->path, "prj"))
        need_gis(node, source->path)->read_system(node, source, &system);
    else
        check_bare_degrees(node, source, at, false);
    if (source->height_unit == 0)
        source->height_unit = system.height_unit;
    place_source(node, source, &system, at);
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
    check_commas(&p);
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
    const placement at = placement_of(data);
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

const oro_codec esri_codec =
    ORO_CODEC(.name = "ESRI ASCII", .extensions = "asc", .signatures = "6e636f6c73 4e434f4c53",
              .reads = ORO_HEIGHTMAP, .writes = ORO_HEIGHTMAP,
              .flags = ORO_CODEC_NEEDS_PRJ | ORO_CODEC_MARKS_VOIDS, .probe = grid_probe,
              .load = grid_load, .write = grid_write,
              .doc = "Meters as text, with a position and a cell size.");
