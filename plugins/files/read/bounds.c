#include "files/read/bounds.h"

/* Bounds that are typed to a few digits, or taken from the corners of cells, miss by this much. */
enum { SPARE_SAMPLES = 2 };

static bool has_samples(box area, const lattice *on)
{
    const oro_rect rect = samples_around(area, 0, on);
    return rect.width >= 2 && rect.height >= 2;
}

/* Numbers that could be degrees are, unless they miss the file as such. */
static box area_of_bounds(oro_node *node, const double *bounds, const mosaic *m)
{
    if (!m->whole.georef)
        oro_fail(node,
                 "\"%s\" does not say where it lies, so \"bounds\" cannot cut it; put its world "
                 "file beside it",
                 m->whole.path);
    const bool is_on_earth = names_system(m->whole.georef);
    if (is_on_earth && are_degrees(bounds)) {
        const box area = footprint_of_bounds(node, bounds, NULL, &m->lattice);
        if (has_samples(area, &m->lattice))
            return area;
    }
    const box area = footprint_of_bounds(node, bounds, m->lattice.system, &m->lattice);
    if (has_samples(area, &m->lattice))
        return area;
    const oro_point middle = middle_of(&m->lattice);
    oro_fail(
        node,
        "\"bounds\" takes in nothing of \"%s\", or under 2 x 2 samples; give west, south, east "
        "and north in its own coordinates, where its middle is %.10g %.10g, or in degrees%s",
        m->whole.path, middle.x, middle.y, is_on_earth ? "" : " with \"epsg\"");
}

/* The box around one that is turned about its middle. */
static box around_turned(box area, double degrees, cell_size cell)
{
    const double x = (area.right - area.left) / 2 * cell.x,
                 y = (area.bottom - area.top) / 2 * cell.y;
    const oro_point a = turned_by(degrees, (oro_point){x, y, 0}),
                    b = turned_by(degrees, (oro_point){x, -y, 0});
    const double across = (oro_max(fabs(a.x), fabs(b.x)) - x) / cell.x,
                 down = (oro_max(fabs(a.y), fabs(b.y)) - y) / cell.y;
    return (box){area.left - across, area.top - down, area.right + across, area.bottom + down};
}

static double samples_past_edge(box area, const lattice *l)
{
    const box all = box_of(l);
    const double down = oro_max(-area.top, area.bottom - all.bottom);
    return columns_around(l) ? down : oro_max(down, oro_max(-area.left, area.right - all.right));
}

void cut_to_bounds(oro_node *node, const read_options *o, mosaic *m)
{
    const box wanted = area_of_bounds(node, o->bounds.values, m);
    box needed = wanted;
    if (o->angle != 0) {
        const oro_source there = source_within(node, m, samples_around(wanted, 0, &m->lattice));
        needed = around_turned(wanted, o->angle,
                               has_own_spacing(o) ? (cell_size){1, 1}
                                                  : (cell_size){there.spacing_x, there.spacing_y});
    }
    /* On a map, what a mask or a picture leaves out is empty anyway. */
    const double past =
        o->as != AS_HEIGHT && node->frame ? 0 : samples_past_edge(needed, &m->lattice);
    if (past > SPARE_SAMPLES && !oro_given(o->void_height))
        oro_fail(
            node,
            "\"bounds\" reaches %.0f m past the edge of \"%s\"%s; narrow it, add the next tile as "
            "a <part>, or give \"void-height\" for the ground there",
            past * m->whole.spacing_y, m->whole.path, o->angle != 0 ? " once it is turned" : "");
    const double margin = o->angle != 0 ? CUBIC_REACH : 0;
    m->is_pasted |= past > SPARE_SAMPLES;
    const oro_rect rect = past > SPARE_SAMPLES ? samples_under(needed, margin)
                                               : samples_around(needed, margin, &m->lattice);
    cut_mosaic(node, m, rect);
    if (o->angle != 0)
        m->wanted = (box){wanted.left - (double)rect.x, wanted.top - (double)rect.y,
                          wanted.right - (double)rect.x, wanted.bottom - (double)rect.y};
}
