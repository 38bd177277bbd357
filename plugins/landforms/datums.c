/* Fits a plane to the ground under each replacing crater's rim, as earlier craters left it.
 *
 * Those have planes of their own, which rest on still earlier ones, without limit. Where points
 * come by area the chain must end, so it is followed in rounds: in the first the earlier craters
 * only add up, and in each further one they wipe with their planes of the round before. */
#include "crater.h"

#include <orograph/kit/array.h>
#include <orograph/kit/segment.h>

#include <stdlib.h>

enum { PROBES = 8, ROUNDS = 4 };

/* Once later craters have left only this share of the ground, earlier ones are not looked for. */
#define FORGOTTEN 0x1p-20f

typedef ARRAY(int32_t) crater_numbers;

typedef struct {
    crater *c;
    oro_node *node;
    int32_t rounds;       /* 1 if all craters are known, which then wipe with their final planes */
    uint8_t *needed;      /* by site: how many of its first rounds */
    datum *planes;        /* by site, then by round */
    int64_t *first_probe; /* by site */
    oro_point offsets[PROBES]; /* in radii */
    crater_numbers *found;
    bool *is_found; /* by site */
} fitting;

double datum_reach(void)
{
    /* To a crater that wipes, on through each one that wiped its rim, and to ejecta on the last. */
    return 1.01 * (WIPED + (ROUNDS - 1) * (1 + WIPED) + 1 + REACH);
}

static box rim_box(const site *place)
{
    const oro_point center = {place->x, place->y, 0};
    return box_around(center, center, place->radius);
}

static oro_point probe_of(const fitting *f, const site *place, int32_t k)
{
    return (oro_point){place->x + f->offsets[k].x * place->radius,
                       place->y + f->offsets[k].y * place->radius, 0};
}

/* Goes back through the craters that lie under a probe of crater `index`. */
static void find_under(const fitting *f, int64_t index, oro_point probe)
{
    const site_list *sites = &f->c->sites;
    bucket_walk under = buckets_walk(&sites->index, box_around(probe, probe, 0), index);
    float left = 1;
    for (int32_t k; left >= FORGOTTEN && (k = buckets_next(&under)) >= 0;) {
        const site *earlier = &sites->items[k];
        const double distance =
            plan_distance((oro_point){earlier->x, earlier->y, 0}, probe) / earlier->radius;
        if (distance < REACH && !f->is_found[k]) {
            f->is_found[k] = true;
            ARRAY_PUSH(f->node, f->found, k);
        }
        left *= share_kept((float)distance);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* The earlier craters that still show on a crater's rim, in order. They last until the next call.
 */
static bucket_hits earlier_than(const fitting *f, int64_t index)
{
    crater_numbers *found = f->found;
    found->count = 0;
    for (int32_t k = 0; k < PROBES; k++)
        find_under(f, index, probe_of(f, &f->c->sites.items[index], k));
    for (int64_t i = 0; i < found->count; i++)
        f->is_found[found->items[i]] = false;
    if (found->count > 1)
        qsort(found->items, (size_t)found->count, sizeof *found->items, compare_numbers);
    return (bucket_hits){found->items, found->count};
}

/* Marks the craters that show in the area, and those that they rest on. Returns how many. */
static int64_t mark_needed(const fitting *f)
{
    const site *sites = f->c->sites.items;
    int64_t count = 0;
    for (int64_t i = 0; i < f->c->sites.count; i++)
        if (shape_shows(f->node, sites[i].radius) &&
            boxes_meet(wiped_box(&sites[i]), f->node->area)) {
            f->needed[i] = (uint8_t)f->rounds;
            count++;
        }
    if (count == f->c->sites.count)
        return count;
    for (int64_t i = f->c->sites.count - 1; i >= 0; i--) {
        const int32_t passed_on = f->rounds == 1 ? f->needed[i] : f->needed[i] - 1;
        if (passed_on <= 0)
            continue;
        const bucket_hits earlier = earlier_than(f, i);
        for (int64_t j = 0; j < earlier.count; j++) {
            const int32_t k = earlier.items[j];
            if (f->needed[k] < passed_on && boxes_meet(wiped_box(&sites[k]), rim_box(&sites[i]))) {
                count += !f->needed[k];
                f->needed[k] = (uint8_t)passed_on;
            }
        }
    }
    return count;
}

static datum plane_through(const fitting *f, const float *heights)
{
    double level = 0, east = 0, south = 0;
    for (int32_t k = 0; k < PROBES; k++) {
        level += heights[k];
        east += heights[k] * f->offsets[k].x;
        south += heights[k] * f->offsets[k].y;
    }
    return (datum){(float)(level / PROBES), (float)(2 * east / PROBES),
                   (float)(2 * south / PROBES)};
}

/* Lets an earlier crater change the heights at a later one's probes, in each of its rounds. */
static void replay(const fitting *f, int32_t earlier, const oro_point *probes, int32_t rounds,
                   float (*heights)[PROBES])
{
    const site *place = &f->c->sites.items[earlier];
    const double per_radius = 1 / place->radius;
    batch ring;
    ring.count = PROBES;
    for (int32_t k = 0; k < PROBES; k++) {
        ring.x[k] = (float)oro_clamp((probes[k].x - place->x) * per_radius, -REACH, REACH);
        ring.y[k] = (float)oro_clamp((probes[k].y - place->y) * per_radius, -REACH, REACH);
        ring.ground[k] = 0;
    }
    batch_measure(&ring);
    add_smooth_crater(f->c, earlier, &ring);
    for (int32_t round = 0; round < rounds; round++) {
        const int32_t before = f->rounds == 1 ? 0 : round - 1;
        for (int32_t k = 0; before >= 0 && k < PROBES; k++)
            heights[round][k] = wiped_ground(f->planes[(int64_t)earlier * f->rounds + before],
                                             &ring, k, heights[round][k]);
        for (int32_t k = 0; k < PROBES; k++)
            heights[round][k] += ring.ground[k];
    }
}

static void fit_site(const fitting *f, int64_t index, const oro_point *probes)
{
    const int32_t rounds = f->needed[index];
    float heights[ROUNDS][PROBES];
    for (int32_t round = 0; round < rounds; round++)
        for (int32_t k = 0; k < PROBES; k++)
            heights[round][k] = (float)probes[k].z;
    const bucket_hits earlier = earlier_than(f, index);
    for (int64_t i = 0; i < earlier.count; i++)
        replay(f, earlier.items[i], probes, rounds, heights);
    for (int32_t round = 0; round < rounds; round++)
        f->planes[index * f->rounds + round] = plane_through(f, heights[round]);
    f->c->datums[index] = f->planes[(index + 1) * f->rounds - 1];
}

/* Probes lie most of a radius apart, so finer ground would tell them no more. */
static int32_t probing_level(const oro_node *node, double radius)
{
    return measuring_level(&node->finest, radius / 2);
}

static int32_t coarsest_probed(const crater *c, const oro_node *node)
{
    const oro_port *at = node->in[PORT_AT];
    return probing_level(node, c->radius * (comes_by_area(at) ? at->largest : 1));
}

void prepare_datums(const crater *c, oro_node *node)
{
    node->in[PORT_GROUND]->other_levels = (2u << coarsest_probed(c, node)) - 1;
}

/* The ground under the rims of the craters that need a plane. */
static oro_point *probe_ground(const fitting *f, int64_t needy)
{
    const site_list *sites = &f->c->sites;
    const int32_t coarsest = coarsest_probed(f->c, f->node);
    oro_point *probes = oro_alloc(f->node, needy * PROBES, sizeof *probes), *next = probes;
    for (int32_t level = 0; level <= coarsest; level++) {
        oro_point *first = next;
        for (int64_t i = 0; i < sites->count; i++) {
            const site *place = &sites->items[i];
            if (!f->needed[i] ||
                oro_clampi(probing_level(f->node, place->radius), 0, coarsest) != level)
                continue;
            f->first_probe[i] = next - probes;
            for (int32_t k = 0; k < PROBES; k++)
                *next++ = probe_of(f, place, k);
        }
        if (next > first)
            oro_drape_level(f->node, PORT_GROUND, level, first, next - first);
    }
    return probes;
}

/* The reach that was asked for holds only for the sizes that the scatter knew of. */
static void check_sizes(const crater *c, oro_node *node)
{
    const double largest = node->in[PORT_AT]->largest;
    for (int64_t i = 0; i < c->sites.count; i++)
        if (c->sites.items[i].size > (float)largest)
            oro_fail(node,
                     "a point of size %g is merged with scattered ones of up to %g, which a "
                     "replacing crater cannot see from afar; give it a crater node of its own",
                     c->sites.items[i].size, largest);
}

void fit_datums(crater *c, oro_node *node)
{
    const int64_t count = c->sites.count;
    const bool is_by_area = comes_by_area(node->in[PORT_AT]);
    if (is_by_area)
        check_sizes(c, node);
    fitting f = {c, node, is_by_area ? ROUNDS : 1, .needed = oro_alloc(node, count, 1)};
    crater_numbers found = {0};
    f.found = &found;
    f.is_found = oro_alloc(node, count, sizeof *f.is_found);
    f.planes = oro_alloc(node, count * f.rounds, sizeof *f.planes);
    f.first_probe = oro_alloc(node, count, sizeof *f.first_probe);
    c->datums = oro_alloc(node, count, sizeof *c->datums);
    for (int32_t k = 0; k < PROBES; k++) {
        const double turns = (double)k / PROBES;
        f.offsets[k] = (oro_point){oro_cos_turns(turns), oro_sin_turns(turns), 0};
    }

    const oro_point *probes = probe_ground(&f, mark_needed(&f));
    for (int64_t i = 0; i < count; i++) {
        if (!f.needed[i])
            continue;
        oro_progress(node, (double)i / (double)count);
        fit_site(&f, i, probes + f.first_probe[i]);
    }
    oro_release(node, probes);
    oro_release(node, f.first_probe);
    oro_release(node, f.planes);
    oro_release(node, f.needed);
    oro_release(node, f.is_found);
    oro_release(node, found.items);
}
