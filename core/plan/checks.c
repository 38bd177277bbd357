#include "plan/checks.h"

#include "compute/activity.h"
#include "plan/plan.h"

#include <math.h>

enum { WIDEST_HALO = 1 << 24, MOST_CHANNELS = 4096, COARSEST_ENDLESS = 1024 };
static const double MOST_SAMPLES_WHOLE = 0x1p32 - 1, MOST_SAMPLES_OF_MASK = 0x1p44;

/* Without a frame every file starts at the world's origin, wherever it belongs. */
void check_places(step *one)
{
    const oro_port *first = NULL;
    for (int32_t i = 0; i < one->node.in_count && !one->node.frame; i++) {
        const oro_port *in = one->node.in[i];
        const oro_georef *its = in->georef;
        if (!its || !(its->epsg || its->wkt) || its->is_moved || !is_raster(in) ||
            !grids_match(&in->grid, &one->node.grid))
            continue;
        first = first ? first : in;
        const oro_georef *other = first->georef;
        if (in->source.origin_x == first->source.origin_x &&
            in->source.origin_y == first->source.origin_y &&
            (fabs(its->east - other->east) > first->source.spacing * other->east_step ||
             fabs(its->north - other->north) > first->source.spacing * other->north_step ||
             its->turn != other->turn || (its->epsg && other->epsg && its->epsg != other->epsg)))
            fail_step(one, "its inputs belong in different places on Earth, but lie on top of each "
                           "other; name one of the reads in <world like>, join them as <part>s, or "
                           "give one an \"origin\"");
    }
}

static void check_layers(step *one, const oro_port *out)
{
    if (out->channels < 1 || out->channels > MOST_CHANNELS || !out->names)
        fail_step(one, "layers need 1 to %d named channels, and these have %d", MOST_CHANNELS,
                  out->channels);
    table seen = {0};
    for (int32_t c = 0; c < out->channels; c++) {
        const char *name = out->names[c];
        if (!name || !*name || has_control_character(name) || strpbrk(name, "/\\"))
            fail_step(one, "the name of layer %d is empty, or has a slash or a control character",
                      c + 1);
        if (table_add(&seen, name, &seen))
            fail_step(one, "two layers are named \"%s\"", name);
    }
}

void check_results(step *one)
{
    for (int32_t i = 0; i < one->result_count; i++) {
        oro_port *out = one->node.out[i];
        if (!out->type || out->type & (out->type - 1))
            fail_step(one, "the plugin did not settle the type of \"%s\"",
                      one->type->outputs.items[i]->name);
        if (out->type == ORO_LAYERS)
            check_layers(one, out);
        else
            out->channels = out->type == ORO_HEIGHTMAP;
        if (one->node.is_whole_map && is_of_areas(out))
            out->extent = ORO_EXTENT_GRID;
        if (!one->type->declared.build && !(is_raster(out) && makes_blocks(one)))
            fail_step(one, "the plugin has no callback that makes \"%s\"",
                      one->type->outputs.items[i]->name);
    }
}

void check_grid_of(step *one, const oro_grid *grid, bool is_whole)
{
    const char *fault = check_grid(grid);
    if (fault)
        fail_step(one, "%s", fault);
    if (is_whole && (double)grid->width * (double)grid->height > MOST_SAMPLES_WHOLE)
        fail_step(one, "it needs the whole map at once, which is limited to 2^32 - 1 samples; give "
                       "it a coarser grid, and resample the result");
}

static void check_reach(step *one, int32_t port)
{
    const oro_port *in = one->node.in[port];
    if (in->reach == INFINITY && is_of_areas(in) && in->source.margin)
        fail_step(one,
                  "it needs all of \"%s\", which in an endless world has no end; give it drawn or "
                  "read geometry, or remove the world's margin",
                  one->origin->inputs.items[port].typed);
}

void check_inputs(step *one)
{
    const bool is_endless = one->run->world.margin > 0;
    for (int32_t i = 0; i < one->node.in_count; i++) {
        oro_port *in = one->node.in[i];
        in->needs_range = in->needs_range && is_raster(in);
        if (in->type & ORO_GEOMETRY)
            check_reach(one, i);
        if (!is_raster(in))
            continue;
        if (in->access == ORO_HALO)
            in->grid = one->node.grid;
        if (!one->node.level)
            in->finest = in->grid;
        if (in->halo < 0 || in->halo > WIDEST_HALO)
            fail_step(one,
                      "it would read %d samples around each, past the limit of %d; use a smaller "
                      "radius or a coarser grid",
                      in->halo, WIDEST_HALO);
        if (in->needs_range && is_endless && !in->is_number)
            fail_step(one, "an automatic range would differ from chunk to chunk of an endless "
                           "world; give the range");
        /* Without an edge to stop it, one averaged sample could cover any area. */
        if (in->source.margin && in->grid.spacing > COARSEST_ENDLESS * in->source.spacing)
            fail_step(one,
                      "in an endless world an input may be at most %d times as fine as the grid "
                      "that it is read on; give it fewer samples",
                      COARSEST_ENDLESS);
        one->node.is_whole_map |= in->access == ORO_WHOLE;
        check_grid_of(one, &in->grid, in->access == ORO_WHOLE);
    }
    if (one->node.is_whole_map && is_endless)
        fail_step(one, "it needs the whole map, and an endless world has none; remove the world's "
                       "margin, or use a local node");
}

void check_mask(step *one)
{
    const oro_port *in = one->node.in[0], *out = one->node.out[0];
    if (in->type && (in->type != out->type || in->channels != out->channels))
        fail_step(one, "\"mask\" needs a result of the same type as its input");
    const result *mask = result_of(one->run, &one->origin->mask);
    const oro_grid *grid = &one->node.grid, *source = mask ? &mask->maker->node.grid : grid;
    const double fineness = grid->spacing / source->spacing;
    if (source->margin &&
        fineness * fineness * (double)grid->width * (double)grid->height > MOST_SAMPLES_OF_MASK)
        fail_step(one, "in an endless world its \"mask\" would be averaged over more than 2^44 "
                       "samples; give that fewer samples");
}
