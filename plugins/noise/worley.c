/* Cellular noise, after Worley, "A Cellular Texture Basis Function" (1996).
 *
 * Each lattice cell holds one point. The two nearest always lie within two cells, so the search is
 * exact. It is done once for a strip of samples, and leaves only the few points that can matter. */
#include "panel.h"

enum { F1, F2, F2_MINUS_F1 };
enum { REACH = 2, SPAN = 2 * REACH + 1, NEIGHBORS = SPAN * SPAN };

typedef struct {
    octave_series series;
    int32_t feature;
    float jitter;
    lattice lattices[MAX_OCTAVES];
} worley;

static const oro_attr attrs[] = {
    SERIES_ATTRS(
        "1024", "1",
        "The first octave's height at a distance of one wavelength, which is about its peak."),
    ORO_CHOICE(worley, feature, "f1", "f1 f2 f2-f1",
               .doc = "The distance to the nearest point (bowls), to the second nearest (facets), "
                      "or their difference (plates between cracks)."),
    ORO_FLOAT(worley, jitter, "1", .min = "0", .max = "1",
              .doc =
                  "How far points stray from the centers of their cells; 0 is a square pattern."),
    WRAP_ATTR,
};

/* For each column of a strip, the point in one of the cells around its own. In cells. */
typedef struct {
    _Alignas(64) float across[STRIP]; /* the square of the distance in x */
    float y[STRIP];                   /* from the northern side of the column's cell */
} neighbor;

/* The two least squared distances so far, for each column of a strip. */
typedef struct {
    _Alignas(64) float first[STRIP], second[STRIP];
} nearest;

ORO_INLINE void start_search(nearest *found)
{
    FOR_LANES (i, STRIP)
        found->first[i] = found->second[i] = NEIGHBORS;
}

ORO_INLINE void consider(nearest *found, int32_t i, float square)
{
    found->second[i] = oro_minf(found->second[i], oro_maxf(found->first[i], square));
    found->first[i] = oro_minf(found->first[i], square);
}

ORO_INLINE float square_distance(const neighbor *point, int32_t i, float y)
{
    return point->across[i] + (point->y[i] - y) * (point->y[i] - y);
}

/* `cells` and `line` number the north-western neighbor of each column. */
static void place_neighbors(lattice octave, float jitter, const uint32_t *cells,
                            const float *fractions, uint32_t line, neighbor *restrict points)
{
    const float scale = jitter * 0x1p-32f;
    for (int32_t down = -REACH; down <= REACH; down++, line = lattice_next(&octave.y, line)) {
        uint32_t columns[STRIP];
        memcpy(columns, cells, sizeof columns);
        for (int32_t right = -REACH; right <= REACH; right++, points++) {
            FOR_LANES (i, STRIP) {
                const uint32_t hash = oro_hash32(octave.key, columns[i], line);
                const float x = (float)right + 0.5f + (float)(int32_t)hash * scale - fractions[i];
                points->across[i] = x * x;
                points->y[i] = (float)down + 0.5f + (float)(int32_t)(hash << 16) * scale;
                columns[i] = lattice_next(&octave.x, columns[i]);
            }
        }
    }
}

/* Lists the points that can count in any of a band's rows, ending with NULL. Rounding
 * keeps the order of distances, so the bounds are exact and a strip's shape changes no bit. */
static void keep_contenders(int32_t feature, const float *rows, int32_t row_count,
                            const neighbor *points, const neighbor **kept)
{
    float north = 1, south = 0;
    for (int32_t y = 0; y < row_count; y++) {
        north = oro_minf(north, rows[y]);
        south = oro_maxf(south, rows[y]);
    }
    nearest worst;
    start_search(&worst);
    for (int32_t k = 0; k < NEIGHBORS; k++)
        FOR_LANES (i, STRIP)
            consider(&worst, i,
                     oro_maxf(square_distance(&points[k], i, north),
                              square_distance(&points[k], i, south)));

    const float *limit = feature == F1 ? worst.first : worst.second;
    int32_t count = 0;
    for (int32_t k = 0; k < NEIGHBORS; k++) {
        int32_t matters = 0;
        FOR_LANES (i, STRIP)
            matters |= square_distance(&points[k], i, oro_clampf(points[k].y[i], north, south)) <=
                       limit[i];
        kept[count] = &points[k];
        count += matters;
    }
    kept[count] = NULL;
}

ORO_INLINE void add_row(int32_t feature, float amplitude, const neighbor *const *points, float y,
                        float *restrict sum)
{
    nearest found;
    start_search(&found);
    for (; *points; points++) {
        FOR_LANES (i, STRIP) {
            if (feature == F1)
                found.first[i] = oro_minf(found.first[i], square_distance(*points, i, y));
            else
                consider(&found, i, square_distance(*points, i, y));
        }
    }
    FOR_LANES (i, STRIP) {
        const float distance = sqrtf(feature == F1 ? found.first[i] : found.second[i]);
        sum[i] +=
            amplitude * (feature == F2_MINUS_F1 ? distance - sqrtf(found.first[i]) : distance);
    }
}

static void add_distances(const void *self, const lattice *octave, const panel_cells *cells,
                          int32_t x, strip *sum)
{
    const worley *noise = self;
    const panel_rows *rows = &cells->rows;
    for (int32_t band = 0; band < rows->bands; band++) {
        const int32_t first = rows->start[band], end = rows->start[band + 1];
        neighbor points[NEIGHBORS];
        const neighbor *kept[NEIGHBORS + 1];
        place_neighbors(*octave, noise->jitter, cells->columns.cell + x,
                        cells->columns.fraction + x, rows->cell[first], points);
        keep_contenders(noise->feature, rows->fraction + first, end - first, points, kept);
        for (int32_t y = first; y < end; y++) {
            /* A constant feature gives each its own loops. */
            if (noise->feature == F1)
                add_row(F1, octave->amplitude, kept, rows->fraction[y], sum->at[y]);
            else if (noise->feature == F2)
                add_row(F2, octave->amplitude, kept, rows->fraction[y], sum->at[y]);
            else
                add_row(F2_MINUS_F1, octave->amplitude, kept, rows->fraction[y], sum->at[y]);
        }
    }
}

static void paint_cells(const void *self, const panel *p)
{
    paint_octaves(self, p, ((const worley *)self)->lattices, REACH, add_distances);
}

/* In cells, as measured. That to the second point hardly changes with the jitter. */
static double mean_distance(const worley *noise)
{
    const double first = oro_mix(0.383, 0.429, noise->jitter * noise->jitter), second = 0.7;
    return noise->feature == F1 ? first : noise->feature == F2 ? second : second - first;
}

static void worley_prepare(void *self, oro_node *node)
{
    worley *noise = self;
    plan_lattices(&noise->series, node, 1, noise->lattices);
    thin_octaves(&noise->series, node, 1, mean_distance(noise), noise->lattices);
}

static void worley_block(const void *self, const oro_block *block)
{
    paint_panels(self, block, paint_cells);
}

const oro_node_type worley_node =
    ORO_NODE(worley, attrs, .name = "worley", .flags = ORO_SEEDED | ORO_GENERATOR | ORO_LOCAL,
             .prepare = worley_prepare, .block = worley_block,
             .doc = "Cellular noise: distances to scattered points. There is one point in each "
                    "square whose side is the wavelength.",
             .example = "<worley id=\"cirques\" wavelength=\"2048\" amplitude=\"700\" "
                        "octaves=\"5\" gain=\"0.4\"/>\n"
                        "<preview in=\"cirques\" file=\"example.png\"/>");
