/* Loads a file's samples, and marks its voids. */
#include "files/read/part.h"

#include "common/counts.h"
#include "files/read/values.h"

/* A band fits in cache, unless a thinner one would decode a file's tiles many times over. */
enum { BAND_SAMPLES = 1 << 17, USUAL_TILE_ROWS = 256, MOST_BAND_SAMPLES = 1 << 23 };

/* Up to here a window is decoded once and kept, which costs less than decoding it by region. */
enum { MOST_HELD_SAMPLES = 1 << 26 };

/* A pass over the window in bands of whole rows. */
typedef struct {
    part *part;
    void_marks marks;
    float *into;
    tally *tallies;
} pass;

static int32_t band_rows(const part *p)
{
    const int64_t rows = parts_of(BAND_SAMPLES, p->window.width);
    const bool is_decoded = !p->samples && p->source.loads_window;
    return is_decoded && rows < USUAL_TILE_ROWS
               ? capped(parts_of(MOST_BAND_SAMPLES, p->window.width), USUAL_TILE_ROWS)
               : (int32_t)rows;
}

static int64_t band_count(const part *p)
{
    return parts_of(p->window.height, band_rows(p));
}

static oro_rect band_at(const part *p, int64_t index)
{
    const int64_t top = index * band_rows(p);
    return (oro_rect){0, top, p->window.width, capped(p->window.height - top, band_rows(p))};
}

static void tally_band(oro_node *node, void *context, int64_t index)
{
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    const int32_t count = band.width * band.height;
    float *values = job->part->samples ? job->part->samples + band.y * band.width
                                       : oro_scratch(node, count, sizeof *values);
    if (!job->part->samples)
        part_values(node, job->part, band, &(oro_view){values, band.width, 0});
    job->tallies[index] = tally_values(values, count, &job->marks);
}

static tally look_over(oro_node *node, pass *job)
{
    const int64_t count = band_count(job->part);
    job->tallies = oro_alloc(node, count, sizeof *job->tallies);
    oro_parallel(node, count, tally_band, job);
    tally all = job->tallies[0];
    for (int64_t i = 1; i < count; i++)
        add_tally(&all, &job->tallies[i]);
    oro_release(node, job->tallies);
    return all;
}

static void copy_band(oro_node *node, void *context, int64_t index)
{
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    part_values(node, job->part, band, &(oro_view){job->into + band.y * band.width, band.width, 0});
}

static void mark_band(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const pass *job = context;
    const oro_rect band = band_at(job->part, index);
    mark_voids(job->part->samples + band.y * band.width, band.width * band.height, &job->marks);
}

void hold_part(oro_node *node, part *p)
{
    if (p->samples)
        return;
    pass job = {.part = p,
                .into =
                    oro_alloc(node, (int64_t)p->window.width * p->window.height, sizeof(float))};
    oro_parallel(node, band_count(p), copy_band, &job);
    p->samples = job.into;
    oro_close(node, p->source.stream);
}

static bool crosses_seam(const part *p)
{
    return p->window.x < 0 || p->window.x + p->window.width > p->source.width;
}

bool is_held(const part *p)
{
    const bool is_small = (int64_t)p->window.width * p->window.height <= MOST_HELD_SAMPLES;
    return !p->codec->region || crosses_seam(p) ||
           (p->source.loads_window && (is_small || p->source.is_slow_by_region));
}

/* Moves the window's rows to the start of a whole file's samples. */
static float *cut_window(oro_node *node, const oro_source *source, oro_rect window)
{
    if (source->loads_window || (window.width == source->width && window.height == source->height))
        return source->samples;
    for (int64_t y = 0; y < window.height; y++)
        memmove(source->samples + y * window.width,
                source->samples + (window.y + y) * source->width + window.x,
                (size_t)window.width * sizeof(float));
    return oro_resize(node, source->samples, (int64_t)window.width * window.height, sizeof(float));
}

static void decode_window(oro_node *node, part *p)
{
    oro_source *source = &p->source;
    source->stream = oro_open(node, source->path);
    if (is_held(p))
        source->window = p->window;
    if (p->codec->load)
        p->codec->load(node, source);
    if (source->samples) {
        p->samples = cut_window(node, source, p->window);
        oro_close(node, source->stream);
    }
}

/* A window that crosses the seam of a whole globe is decoded in pieces. */
static void decode_around(oro_node *node, part *p)
{
    const int64_t turn = columns_around(&p->lattice);
    const oro_rect window = p->window;
    float *samples = oro_alloc(node, (int64_t)window.width * window.height, sizeof *samples);
    for (int64_t done = 0; done < window.width;) {
        part piece = *p;
        piece.window.x = ((window.x + done) % turn + turn) % turn;
        piece.window.width = capped(turn - piece.window.x, (int32_t)(window.width - done));
        decode_window(node, &piece);
        hold_part(node, &piece);
        part_values(node, &piece, (oro_rect){0, 0, piece.window.width, window.height},
                    &(oro_view){samples + done, window.width, 0});
        oro_release(node, piece.samples);
        p->source.has_no_voids &= piece.source.has_no_voids;
        done += piece.window.width;
    }
    p->samples = samples;
}

void load_part(oro_node *node, const read_options *o, bool is_mask, part *p)
{
    if (crosses_seam(p))
        decode_around(node, p);
    else
        decode_window(node, p);
    if (p->source.has_no_voids && !oro_given(o->void_value) && is_mask == p->is_fraction)
        return;
    pass job = {.part = p, .marks = declared_marks(o, &p->source)};
    const tally found = look_over(node, &job);
    p->has_voids = judge_values(node, o, is_mask, p, &found, &job.marks);
    if (p->has_voids) {
        hold_part(node, p);
        oro_parallel(node, band_count(p), mark_band, &job);
    }
}

void part_values(oro_node *node, const part *p, oro_rect rect, const oro_view *into)
{
    if (p->samples)
        oro_view_copy(*into,
                      oro_view_at((oro_view){p->samples, p->window.width, 0}, rect.x, rect.y), 1,
                      rect);
    else
        p->codec->region(
            node, &p->source,
            (oro_rect){p->window.x + rect.x, p->window.y + rect.y, rect.width, rect.height}, into);
}

void apply_scale(scale by, float *values, int64_t count)
{
    if (by.low != 0 || by.rise != by.full_scale)
        for (int64_t i = 0; i < count; i++)
            values[i] = (float)(by.low + by.rise * values[i] / by.full_scale);
}
