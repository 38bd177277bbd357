#include "files/codecs/header.h"

#include <orograph/kit/text.h>

#include "common/bytes.h"
#include "common/earth.h"
#include "common/source.h"
#include "files/codecs/numbers.h"

enum { HEADER_VERSION = 1, MOST_HEADER_BYTES = 1 << 16, ENVI_UINT16 = 12 };

static int64_t checked_row(int64_t rows, int32_t index)
{
    return (2 * index + 1) * rows / (2 * CHECKED_ROWS);
}

static int64_t sum_of(const uint8_t *levels, int64_t count)
{
    int64_t sum = 0;
    for (int64_t x = 0; x < count; x++)
        sum += get16(levels + 2 * x, false);
    return sum;
}

void add_to_check(raw_check *check, int64_t rows, int64_t y, const uint8_t *levels, int64_t count)
{
    for (int32_t i = 0; i < CHECKED_ROWS; i++)
        if (checked_row(rows, i) == y)
            check->sums[i] += sum_of(levels, count);
}

static void print_numbers(oro_node *node, oro_stream *stream, const char *start,
                          const double *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        oro_print(node, stream, "%s%s", i ? ", " : start, number_text(node, values[i]));
    oro_print(node, stream, "}\n");
}

void write_raw_header(oro_node *node, const oro_dataset *data, const raw_check *check)
{
    oro_stream *out = oro_create(node, data->header);
    oro_print(node, out,
              "ENVI\nsamples = %" PRId64 "\nlines = %" PRId64 "\nbands = 1\nheader offset = 0\n"
              "file type = ENVI Standard\ndata type = %d\ninterleave = bsq\nbyte order = 0\n",
              data->grid.width, data->grid.height, ENVI_UINT16);
    print_numbers(node, out, "data gain values = {",
                  &(double){(data->high - data->low) / UINT16_MAX}, 1);
    print_numbers(node, out, "data offset values = {", &data->low, 1);
    const placement at = upright_placement_of(data);
    print_numbers(node, out, "map info = {Arbitrary, 1.5, 1.5, ",
                  (const double[]){at.east, at.north, at.across, at.down}, 4);
    if (data->georef && data->georef->wkt && data->georef->turn == 0 && !data->is_south_first)
        oro_print(node, out, "coordinate system string = {%s}\n", data->georef->wkt);

    oro_print(node, out, "orograph version = {%d}\n", HEADER_VERSION);
    print_numbers(node, out, "orograph range = {", (const double[]){data->low, data->high}, 2);
    print_numbers(node, out, "orograph spacing = {", &data->grid.spacing, 1);
    if (data->is_south_first)
        oro_print(node, out, "orograph south first = {1}\n");
    for (int32_t i = 0; i < CHECKED_ROWS; i++)
        oro_print(node, out, "%s%" PRId64, i ? ", " : "orograph check = {", check->sums[i]);
    oro_print(node, out, "}\n");
    oro_close(node, out);
}

/* NULL if there is none, and empty if it is no text. */
static const char *text_beside(oro_node *node, const char *path, const char *ending)
{
    oro_stream *stream = oro_open_if_present(node, oro_format(node, "%s.%s", path, ending));
    if (!stream)
        return NULL;
    char *bytes = oro_scratch(node, MOST_HEADER_BYTES, 1);
    const size_t count = (size_t)oro_read_bytes(node, stream, 0, bytes, MOST_HEADER_BYTES);
    oro_close(node, stream);
    char *text = oro_scratch(node, (int64_t)text_room(count), 1);
    return text_of_file(bytes, count, text) < 0 ? "" : text;
}

/* What follows `key =` at the start of a line, or NULL. */
static const char *value_of(const char *text, const char *key)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, " \t\n");
        if (strncasecmp(line, key, strlen(key)) != 0)
            continue;
        const char *sign = line + strlen(key) + strspn(line + strlen(key), " \t");
        if (*sign == '=')
            return sign + 1;
    }
    return NULL;
}

static bool take_numbers(const char *text, const char *key, double *values, int32_t count)
{
    const char *at = value_of(text, key);
    for (int32_t i = 0; at && i < count; i++) {
        at += strspn(at, "{, \t\n");
        const size_t length = decimal_scan(at, strlen(at), '.', &values[i]);
        at = length && isfinite(values[i]) ? at + length : NULL;
    }
    return at && strchr("}\n", at[strspn(at, " \t")]);
}

static bool fits_file(oro_node *node, const oro_source *file, const double *sums)
{
    if (oro_stream_size(node, file->stream) != 2 * file->width * file->height)
        return false;
    uint8_t *levels = oro_scratch(node, file->width, 2);
    for (int32_t i = 0; i < CHECKED_ROWS; i++) {
        get_raw_row(node, file,
                    (oro_rect){0, checked_row(file->height, i), (int32_t)file->width, 1}, 0, 2,
                    levels);
        if ((double)sum_of(levels, file->width) != sums[i])
            return false;
    }
    return true;
}

static int64_t side_in(const char *text, const char *key)
{
    double side = 0;
    return take_numbers(text, key, &side, 1) && side >= 2 && side <= MOST_SAMPLES_A_SIDE
               ? (int64_t)side
               : 0;
}

bool read_raw_header(oro_node *node, oro_source *source)
{
    const char *text = text_beside(node, source->path, "hdr");
    const bool is_wiped = text && !*text;
    text = text ? text : text_beside(node, source->path, "txt");
    if (!text || !(is_wiped || value_of(text, "orograph range")))
        return false;
    double version;
    if (take_numbers(text, "orograph version", &version, 1) && version > HEADER_VERSION)
        oro_fail(
            node,
            "the header beside %s has version %g, and this orograph reads version %d; upgrade it",
            source->path, version, HEADER_VERSION);
    const oro_source file = {.path = source->path,
                             .stream = source->stream,
                             .width = side_in(text, "samples"),
                             .height = side_in(text, "lines")};
    double range[2], spacing, sums[CHECKED_ROWS];
    if (!(take_numbers(text, "orograph range", range, 2) &&
          take_numbers(text, "orograph spacing", &spacing, 1) && spacing > 0 &&
          take_numbers(text, "orograph check", sums, CHECKED_ROWS) &&
          fits_file(node, &file, sums))) {
        source->low = source->high = NAN;
        source->records_range = source->height_unit == 0;
        return false;
    }
    set_source_size(node, source, file.width, file.height);
    source->spacing_x = source->spacing_y = spacing;
    if (value_of(text, "orograph south first"))
        *(bool *)(source->state = oro_alloc(node, 1, sizeof(bool))) = true;
    if (value_of(text, "coordinate system string") && oro_find_codec(node, "GDAL"))
        need_gis(node, source->path)->read_sidecars(node, source);
    record_range(node, source, range[0], range[1]);
    return true;
}
