/* What each mode does under its footprint, and what that depends on. */
#include "brush/spline.h"
#include "brush/stroke.h"

#include <orograph/kit/noise.h>
#include <orograph/kit/stop.h>

enum { ROUGH_OCTAVES = 8, STROKES_BETWEEN_STOPS = 64 };

/* Fractal noise within about -1..1. An octave fades out between four samples and two. */
static oro_view roughness(oro_node *node, double wavelength, const oro_grid *grid, oro_rect rect)
{
    const oro_view sum = oro_scratch_view(node, 1, rect);
    oro_view_fill(sum, rect, 0);
    double *columns = oro_scratch(node, rect.width, sizeof *columns);
    for (int32_t x = 0; x < rect.width; x++)
        columns[x] = oro_grid_x(grid, rect.x + x);
    for (int32_t octave = 0; octave < ROUGH_OCTAVES; octave++) {
        const double size = 1.0 / (1 << octave), per_meter = 1 / (wavelength * size);
        const float share = (float)(size * oro_min(wavelength * size / grid->spacing / 2 - 1, 1));
        const uint64_t seed = oro_hash(node->seed, octave);
        for (int32_t y = 0; share > 0 && y < rect.height; y++) {
            const double south = oro_grid_y(grid, rect.y + y) * per_meter;
            float *row = oro_view_row(&sum, 0, y);
            for (int32_t x = 0; x < rect.width; x++)
                row[x] += share * noise_at(seed, columns[x] * per_meter, south);
        }
    }
    return sum;
}

/* Holds the knots that a footprint's samples need. */
static box area_of_knots(const footprint *print, const oro_grid *grid, const oro_grid *lattice)
{
    return box_grown(box_of_rect(grid, print->rect), (SPLINE_REACH + 1) * lattice->spacing);
}

/* Where no patch lies, the stroke has no weight. */
static oro_view smoothed_ground(oro_node *node, const footprint *print, const oro_grid *grid)
{
    const oro_grid lattice = lattice_of(node, print->of->action.level);
    const spline s = spline_between(node, &lattice, grid, print->rect);
    const oro_view knots = spline_knots(node, &s);
    const stroke *of = print->of;
    const box area = area_of_knots(print, grid, &lattice);
    for (int64_t i = 0; (i = next_patch(of, &lattice, area, i)) < of->patch_count; i++) {
        const patch *part = &of->patches[i];
        const oro_rect at = part->rect;
        const int32_t west = knots_before(&s.x, (double)at.x),
                      east = knots_before(&s.x, (double)(at.x + at.width)),
                      south = knots_before(&s.y, (double)(at.y + at.height));
        for (int32_t y = knots_before(&s.y, (double)at.y); y < south; y++)
            for (int32_t x = west; x < east; x++)
                oro_view_row(&knots, 0, y)[x] =
                    part->knots[(s.y.knots[y] - at.y) * at.width + s.x.knots[x] - at.x];
    }
    return spline_evaluate(node, &s, knots);
}

/* For each sample, the meters that are added or the value that is reached at full weight. */
static oro_view amounts_of(oro_node *node, const footprint *print, const oro_grid *grid)
{
    const action *act = &print->of->action;
    if (act->mode == SMOOTH)
        return smoothed_ground(node, print, grid);
    if (act->mode == ROUGHEN) {
        const oro_view bumps = roughness(node, act->wavelength, grid, print->rect);
        for (int64_t i = 0; i < bumps.plane; i++)
            bumps.data[i] *= (float)act->amount;
        return bumps;
    }
    const oro_rect row = {0, 0, print->rect.width, 1};
    oro_view same = oro_scratch_view(node, 1, row);
    oro_view_fill(same, row, (float)act->amount);
    same.stride = 0;
    return same;
}

/* Below 1 where even the spline alone blurs more than is asked for. */
static float share_of(const oro_node *node, const action *act)
{
    if (act->mode != SMOOTH)
        return 1;
    const double cells = smoothing_deviation(act) / lattice_of(node, act->level).spacing;
    return (float)oro_min(cells * cells / SPLINE_VARIANCE, 1);
}

static void paint_footprint(oro_node *node, const footprint *print, const canvas *onto)
{
    const action *act = &print->of->action;
    const oro_view weights = footprint_weights(node, print, onto->grid);
    const oro_view amounts = amounts_of(node, print, onto->grid);
    const float share = share_of(node, act);
    const float replaced = act->mode == RAISE || act->mode == LOWER || act->mode == ROUGHEN ? 0 : 1;
    const int64_t left = print->rect.x - onto->rect.x, top = print->rect.y - onto->rect.y;
    const int32_t width = print->rect.width;
    for (int32_t y = 0; y < print->rect.height; y++) {
        const float *weight = oro_view_row(&weights, 0, y), *amount = oro_view_row(&amounts, 0, y);
        float *restrict value = oro_view_row(&onto->values, 0, top + y) + left;
        for (int32_t x = 0; x < width; x++) {
            const float w = share * weight[x], old = value[x];
            const float moved = old + w * (amount[x] - replaced * old);
            const float painted = w * replaced == 1 ? amount[x] : moved;
            value[x] = w > 0 ? painted : old;
        }
        if (!onto->touched.data)
            continue;
        float *restrict touched = oro_view_row(&onto->touched, 0, top + y) + left;
        for (int32_t x = 0; x < width; x++)
            touched[x] += weight[x] * (1 - touched[x]);
    }
}

void paint_until(oro_node *node, const painting *all, bucket_hits *hits, const stroke *end,
                 const canvas *onto)
{
    for (int64_t done = 1; hits->count && all->runs[hits->items[0]].of < end; done++) {
        const footprint print = take_footprint(all, hits, onto->grid, onto->rect);
        const uint64_t mark = oro_scratch_mark(node);
        if (print.rect.width && print.rect.height)
            paint_footprint(node, &print, onto);
        oro_scratch_rewind(node, mark);
        if (done % STROKES_BETWEEN_STOPS == 0)
            heed_stop(node);
    }
}

void hold_if_mask(const oro_node *node, const canvas *onto)
{
    for (int32_t y = 0; paints_mask(node) && y < onto->rect.height; y++) {
        float *row = oro_view_row(&onto->values, 0, y);
        for (int32_t x = 0; x < onto->rect.width; x++)
            row[x] = oro_clampf(row[x], 0, 1);
    }
}

/* A patch goes in by its contents, so whatever it was worked out from need not. */
static void describe_footprint(oro_node *node, const footprint *print, oro_key *key)
{
    const stroke *of = print->of;
    uint64_t hash = of->is_even;
    for (int64_t i = 0; i < print->near.count; i++)
        hash = oro_hash(hash, (int64_t)print->runs[print->near.items[i]].hash);
    const oro_grid lattice = lattice_of(node, of->action.level);
    const box area = area_of_knots(print, &node->grid, &lattice);
    for (int64_t i = 0; (i = next_patch(of, &lattice, area, i)) < of->patch_count; i++)
        hash = oro_hash(hash, (int64_t)of->patches[i].hash);
    const struct {
        action action;
        uint64_t hash;
    } facts = {of->action, hash};
    oro_key_add(node, key, &facts, sizeof facts);
}

void describe_painting(oro_node *node, const painting *all, oro_rect rect, oro_key *key)
{
    bucket_hits hits = buckets_find(node, &all->index, box_of_rect(&node->grid, rect));
    while (hits.count) {
        const footprint print = take_footprint(all, &hits, &node->grid, rect);
        if (print.rect.width && print.rect.height)
            describe_footprint(node, &print, key);
    }
}
