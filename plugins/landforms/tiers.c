/* Kinds with spacings of their own. As in van Muijden's placement for Horizon Zero Dawn (2017),
 * each spacing has its own pattern of darts, so any window can be made alone. The widest go first,
 * and the others find room around them. */
#include "scatter.h"

#include "common/layer_names.h"

#define CROWN 0.6 /* the radius of a plant, in its spacings */

#define SEPARATORS " ,\t\r\n"

/* Each dart looks for room in all wider tiers. */
enum { MOST_TIERS = 32 };

static double spacing_of(const scatter *s, const kind *k)
{
    return oro_given(k->spacing) ? k->spacing : s->spacing;
}

/* The next word of a list, which it moves on; or NULL. */
static const char *next_word(oro_node *node, const char **list)
{
    const char *word = *list + strspn(*list, SEPARATORS);
    *list = word + strcspn(word, SEPARATORS);
    return *word ? oro_format(node, "%.*s", (int)(*list - word), word) : NULL;
}

static bool *find_biomes(oro_node *node, const kind *k)
{
    const oro_port *biomes = node->in[PORT_BIOMES];
    if (!biomes->type)
        oro_fail(node, "\"%s\" names biomes, but the scatter has no \"biomes\"", k->name);
    bool *named = oro_alloc(node, biomes->channels, sizeof *named);
    for (const char *rest = k->biomes, *word; (word = next_word(node, &rest));)
        named[find_layer(node, "biomes", biomes, word)] = true;
    return named;
}

static bool *find_hosts(const scatter *s, oro_node *node, const kind *k)
{
    const kind *kinds = s->kind.items;
    bool *named = oro_alloc(node, s->kind.count, sizeof *named);
    for (const char *rest = k->under, *word; (word = next_word(node, &rest));) {
        bool is_found = false;
        for (int64_t i = 0; i < s->kind.count; i++)
            if (strcmp(kinds[i].name, word) == 0 && spacing_of(s, &kinds[i]) > spacing_of(s, k))
                is_found = named[i] = true;
        if (!is_found)
            oro_fail(node,
                     "\"%s\" is to grow under \"%s\", but no kind of that name has a wider "
                     "\"spacing\"",
                     k->name, word);
    }
    return named;
}

/* Plants stand loosely, but the scatter's own spacing fills the map. */
static void add_tier(scatter *s, double spacing)
{
    int32_t at = 0;
    while (at < s->tier_count && s->tiers[at].spacing > spacing)
        at++;
    if (at < s->tier_count && !(s->tiers[at].spacing < spacing))
        return;
    memmove(s->tiers + at + 1, s->tiers + at, (size_t)(s->tier_count++ - at) * sizeof *s->tiers);
    s->tiers[at] = (tier){spacing, spacing == s->spacing ? FULL_ROUNDS : LOOSE_ROUNDS, 0};
}

void plan_tiers(scatter *s, oro_node *node)
{
    const kind *kinds = s->kind.items;
    s->tiers = oro_alloc(node, s->kind.count + 1, sizeof *s->tiers);
    s->habitats = oro_alloc(node, s->kind.count, sizeof *s->habitats);
    if (s->kind.count == 0)
        add_tier(s, s->spacing);
    for (int64_t k = 0; k < s->kind.count; k++) {
        if (oro_given(kinds[k].spacing) && (s->count != ORO_ABSENT || node->in[PORT_ALONG]->type))
            oro_fail(node,
                     "\"%s\" has its own \"spacing\", which does not go with \"count\" or "
                     "\"along\"",
                     kinds[k].name);
        add_tier(s, spacing_of(s, &kinds[k]));
        if (s->tier_count > MOST_TIERS)
            oro_fail(node, "the kinds have more than %d different spacings; let some share one",
                     MOST_TIERS);
    }
    for (int32_t t = s->tier_count - 2; t >= 0; t--)
        s->tiers[t].margin = s->tiers[t + 1].margin + CROWN * s->tiers[t].spacing;

    bool names_biomes = false;
    for (int64_t k = 0; k < s->kind.count; k++) {
        habitat *h = &s->habitats[k];
        while (s->tiers[h->tier].spacing > spacing_of(s, &kinds[k]))
            h->tier++;
        h->biomes = kinds[k].biomes ? find_biomes(node, &kinds[k]) : NULL;
        h->hosts = kinds[k].under ? find_hosts(s, node, &kinds[k]) : NULL;
        names_biomes |= h->biomes != NULL;
    }
    if (node->in[PORT_BIOMES]->type && !names_biomes)
        oro_fail(node, "has \"biomes\", but no <kind> names any in its own \"biomes\"");
}

static box area_of(const scatter *s, const tier *t, box area)
{
    return box_overlap(box_grown(area, t->margin), s->area);
}

dart_list throw_tiers(const scatter *s, oro_node *node, box area)
{
    double expected = 0;
    for (const tier *t = s->tiers; t < s->tiers + s->tier_count; t++) {
        const box own = area_of(s, t, area);
        expected += POISSON_DENSITY * ((own.east - own.west) / t->spacing + 1) *
                    ((own.south - own.north) / t->spacing + 1);
    }
    check_point_count(s, node, expected);

    dart_list darts = {0};
    for (int32_t t = 0; t < s->tier_count; t++) {
        const tier *own = &s->tiers[t];
        const int64_t first = darts.count;
        const uint64_t seed = own->rounds == FULL_ROUNDS
                                  ? node->seed
                                  : oro_hash(node->seed, (int64_t)oro_bits(own->spacing));
        add_poisson_darts(node, seed, area_of(s, own, area), own->spacing, own->rounds, &darts);
        for (int64_t i = first; i < darts.count; i++)
            darts.items[i].tier = t;
    }
    return darts;
}

/* A tier's points by place. A cell is too small for two, and wider than a crown's radius. */
typedef struct {
    double west, north, per_cell, crown;
    int64_t columns;
    int32_t *cells; /* one more than a dart's number, or 0 */
} stand;

static stand make_stand(oro_node *node, const tier *t, box area)
{
    const double cell = 0.7 * t->spacing;
    stand made = {area.west - cell,
                  area.north - cell,
                  1 / cell,
                  CROWN * t->spacing,
                  (int64_t)((area.east - area.west) / cell) + 4,
                  NULL};
    const int64_t rows = (int64_t)((area.south - area.north) / cell) + 4;
    made.cells = oro_alloc(node, made.columns * rows, sizeof *made.cells);
    return made;
}

/* Never one of the rim, whatever the rounding, so that it has all its neighbors. */
static int32_t *cell_of(const stand *of, const dart *d)
{
    const int64_t column = (int64_t)((d->x - of->west) * of->per_cell),
                  row = (int64_t)((d->y - of->north) * of->per_cell);
    return of->cells + oro_clampi(row, 1, INT64_MAX) * of->columns +
           oro_clampi(column, 1, INT64_MAX);
}

static bool finds_room(const scatter *s, const stand *stands, const dart *settled, const dart *d)
{
    const bool *hosts = s->habitats[d->kind].hosts;
    const double room = s->tiers[d->tier].spacing / 2;
    bool has_host = !hosts;
    for (const stand *above = stands; above < stands + d->tier; above++) {
        const int32_t *middle = cell_of(above, d);
        for (int32_t i = 0; i < 9; i++) {
            const int32_t number = middle[(i / 3 - 1) * above->columns + i % 3 - 1];
            if (!number)
                continue;
            const dart *other = &settled[number - 1];
            const double dx = other->x - d->x, dy = other->y - d->y, square = dx * dx + dy * dy;
            if (square < room * room)
                return false;
            has_host |= hosts && hosts[other->kind] && square < above->crown * above->crown;
        }
    }
    return has_host;
}

void settle_tiers(const scatter *s, oro_node *node, box area, dart_list *darts)
{
    if (s->tier_count == 1)
        return;
    const int32_t last = s->tier_count - 1;
    stand *stands = oro_scratch(node, last, sizeof *stands);
    for (int32_t t = 0; t < last; t++)
        stands[t] = make_stand(node, &s->tiers[t], area_of(s, &s->tiers[t], area));
    int32_t settled = 0;
    for (int64_t i = 0; i < darts->count; i++) {
        const dart d = darts->items[i];
        if (i % 65536 == 0)
            oro_progress(node, 0.8);
        if (!finds_room(s, stands, darts->items, &d))
            continue;
        darts->items[settled++] = d;
        if (d.tier < last)
            *cell_of(&stands[d.tier], &d) = settled;
    }
    darts->count = 0;
    for (int32_t i = 0; i < settled; i++)
        if (area_holds(area, darts->items[i].x, darts->items[i].y))
            darts->items[darts->count++] = darts->items[i];
    for (int32_t t = 0; t < last; t++)
        oro_release(node, stands[t].cells);
}
