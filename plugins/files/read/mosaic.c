/* Settles where a mosaic lies, and what it needs of each file. */
#include "files/read/mosaic.h"

#include <math.h>

#include "common/source.h"
#include "files/read/bounds.h"

/* Web Mercator's scale is known without GDAL. */
static bool may_be_off_scale(const oro_georef *g)
{
    return g && g->wkt && !g->in_degrees && g->epsg != EPSG_WEB_MERCATOR;
}

/* A mosaic is true to scale at its own middle, which need not be that of a file. */
static oro_source source_on(oro_node *node, const mosaic *m, const lattice *on)
{
    oro_source whole = m->parts[0].source;
    const oro_georef *g = whole.georef;
    set_source_size(node, &whole, on->width, on->height);
    if (!g)
        return whole;
    const double unit = whole.map_unit > 0 ? whole.map_unit : 1 / g->north_step;
    map_system system = {.georef = *g, .units = {unit, unit}};
    if (may_be_off_scale(g))
        need_gis(node, whole.path)->correct_units(node, g, middle_of(on), &system.units);
    place_source(node, &whole, &system, on->at);
    return whole;
}

oro_source source_within(oro_node *node, const mosaic *m, oro_rect rect)
{
    const lattice within = lattice_within(&m->lattice, rect);
    return source_on(node, m, &within);
}

static void settle(oro_node *node, mosaic *m, lattice on)
{
    m->whole = source_on(node, m, &on);
    m->lattice = on;
    m->wanted = box_of(&on);
}

void cut_mosaic(oro_node *node, mosaic *m, oro_rect rect)
{
    settle(node, m, lattice_within(&m->lattice, rect));
    if (!m->is_pasted) {
        const oro_rect old = m->parts->window;
        m->parts->window = (oro_rect){old.x + rect.x, old.y + rect.y, rect.width, rect.height};
        return;
    }
    for (part *p = m->parts; p < m->parts + m->count; p++) {
        int64_t x, y;
        const double margin =
            (is_aligned(node, &p->lattice, &m->lattice, &x, &y) ? 0 : CUBIC_REACH) +
            (p->feather > 0 ? 1 + p->feather / oro_min(p->source.spacing_x, p->source.spacing_y)
                            : 0);
        p->window = samples_around(footprint(node, &m->lattice, &p->lattice), margin, &p->lattice);
    }
}

/* That of the first part, divided so as to keep the detail of any that is feathered into it. */
static lattice finest_lattice(oro_node *node, const mosaic *m)
{
    const oro_source *first = &m->parts->source;
    double divisions = 1;
    for (const part *p = m->parts + 1; p < m->parts + m->count; p++)
        if (p->feather > 0)
            divisions = oro_max(divisions, oro_round(first->spacing_y / p->source.spacing_y));
    if (!(divisions * oro_max((double)first->width, (double)first->height) <= MOST_SAMPLES_A_SIDE))
        oro_fail(node,
                 "\"%s\" would have over 2^24 samples a side on the grid of the part that is "
                 "feathered into it; cut it with gdal_translate",
                 first->path);
    lattice l = m->parts->lattice;
    l.at = (placement){l.at.east,
                       l.at.north,
                       l.at.across / divisions,
                       l.at.down / divisions,
                       l.at.row_east / divisions,
                       l.at.column_north / divisions};
    l.width = (l.width - 1) * (int64_t)divisions + 1;
    l.height = (l.height - 1) * (int64_t)divisions + 1;
    return l;
}

static void join(oro_node *node, mosaic *m)
{
    const lattice first = finest_lattice(node, m);
    box all = box_of(&first);
    for (const part *p = m->parts + 1; p < m->parts + m->count; p++)
        all = box_around(all, footprint(node, &p->lattice, &first));
    all =
        (box){oro_round(all.left), oro_round(all.top), oro_round(all.right), oro_round(all.bottom)};
    if (!(all.right - all.left < MOST_SAMPLES_A_SIDE && all.bottom - all.top < MOST_SAMPLES_A_SIDE))
        oro_fail(node, "the parts lie over 2^24 samples apart; check that they are of one place");
    settle(node, m, lattice_within(&first, samples_under(all, 0)));
}

static void probe_parts(oro_node *node, const read_options *o, int32_t color, mosaic *m)
{
    if (is_tile_pattern(o->file)) {
        m->parts = probe_tiles(node, o, color, o->part.count, &m->count, &m->seams);
    } else {
        m->parts = oro_alloc(node, 1 + o->part.count, sizeof *m->parts);
        if (o->file)
            probe_part(node, o, o->file, color, &m->parts[m->count++]);
    }
    const part_options *children = o->part.items;
    for (int64_t i = 0; i < o->part.count; i++) {
        part *p = &m->parts[m->count++];
        probe_part(node, o, children[i].file, color, p);
        p->feather = p > m->parts ? children[i].feather : 0;
    }
}

void probe_mosaic(oro_node *node, const read_options *o, int32_t color, mosaic *m)
{
    probe_parts(node, o, color, m);
    m->is_pasted = m->count > 1;
    m->is_mask = m->parts->is_fraction;
    for (const part *p = m->parts; p < m->parts + m->count; p++) {
        /* Among tiles of 0 to 1 one may be level, and among surveys one may lie on a tidal flat. */
        m->is_mask = p->source.georef && p->source.full_scale == 0 ? m->is_mask && p->is_fraction
                                                                   : m->is_mask || p->is_fraction;
        if (m->is_pasted && o->part.count > 0 && !p->source.georef)
            oro_fail(node,
                     "\"%s\" does not say where it lies, so it cannot be joined to other parts; "
                     "put its world file beside it, or name tiles with %%x and %%y",
                     p->source.path);
    }
    join(node, m);
    if (o->bounds.count > 0)
        cut_to_bounds(node, o, m);
}

uint64_t mosaic_memory(const mosaic *m, bool must_be_held)
{
    double most = 0;
    for (const part *p = m->parts; p < m->parts + m->count; p++)
        if (!p->codec->region)
            most = oro_max(most, (double)(p->source.width * p->source.height));
        else if (is_held(p) || must_be_held || m->is_pasted)
            most = oro_max(most, (double)p->window.width * p->window.height);
    return ((uint64_t)most + (uint64_t)(m->is_pasted ? m->whole.width * m->whole.height : 0)) *
           sizeof(float);
}
