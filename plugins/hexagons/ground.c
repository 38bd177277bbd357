/* The height of the ground at any place. The mesh, the rasters and the paths all ask here. */
#include "hexmap.h"
#include <orograph/kit/fbm.h>

enum { LANES = 8, CRAG_OCTAVES = 4, DRAPE_CHUNK = 1 << 14 };

/* A raised plain reaches its level this many radii from its border. */
#define PLATEAU_EDGE 0.5f

/* Spots that lie on one tile. The count is rounded up to whole vectors. */
typedef struct {
    const tile *on;
    int32_t count;
    double x[SPOTS], y[SPOTS];
    float u[SPOTS], v[SPOTS]; /* from the tile's center */
    float noise[SPOTS];       /* the one that shapes this tile, in -1..1 */
    float rise[SPOTS]; /* how far the ground goes from its base to the type's level, 0 to 1 */
} stretch;

ORO_INLINE float distance_squared(local_segment s, float u, float v)
{
    const float x = u - s.x, y = v - s.y;
    const float t = oro_clampf((x * s.dx + y * s.dy) * s.per_length_squared, 0, 1);
    return (x - s.dx * t) * (x - s.dx * t) + (y - s.dy * t) * (y - s.dy * t);
}

static void least_distances(const hexmap *m, segment_range range, const stretch *s,
                            float *restrict out)
{
    for (int32_t i = 0; i < s->count; i++)
        out[i] = HUGE_VALF;
    for (int32_t k = 0; k < range.count; k++) {
        const local_segment line = m->segments.items[range.first + k];
        for (int32_t i = 0; i < s->count; i++)
            out[i] = oro_minf(out[i], distance_squared(line, s->u[i], s->v[i]));
    }
    for (int32_t i = 0; i < s->count; i++)
        out[i] = sqrtf(out[i]);
}

/* Sets the rise to t: 0 on a border and 1 on a ridge. Noise bends it between, into spurs
 * and bays. */
static void rise_to_ridge(const hexmap *m, stretch *s)
{
    float border[SPOTS], ridge[SPOTS];
    least_distances(m, s->on->near_borders, s, border);
    least_distances(m, s->on->near_ridges, s, ridge);
    const float bend = 0.8f * m->roughness;
    for (int32_t i = 0; i < s->count; i++) {
        const float t = border[i] / (border[i] + ridge[i] + 1e-20f);
        s->rise[i] = t + bend * s->noise[i] * t * (1 - t);
    }
}

/* Only where the noise is highest does a crest or a trough reach its full level. */
static void vary_crest(const hexmap *m, stretch *s)
{
    const float loss = 0.36f * m->roughness;
    for (int32_t i = 0; i < s->count; i++)
        s->rise[i] *= 1 - loss * (1 - s->noise[i]);
}

static void shape_mountain(const hexmap *m, stretch *s)
{
    rise_to_ridge(m, s);
    const float curvature = m->curvature;
    if (curvature != 1)
        for (int32_t i = 0; i < s->count; i++)
            s->rise[i] = oro_exp2f(curvature * oro_log2f(s->rise[i]));
    vary_crest(m, s);
}

static void shape_water(const hexmap *m, stretch *s)
{
    rise_to_ridge(m, s);
    /* (1 - cos 180t) / 2 is the square of sin 90t. */
    for (int32_t i = 0; i < s->count; i++) {
        const float sine = oro_sin_turnsf(s->rise[i] / 4);
        s->rise[i] = sine * sine;
    }
    vary_crest(m, s);
}

/* Sets the rise to 0 on borders and 1 from `reach` inward. A product over the borders has none of
 * the creases that the least distance has. */
static void rise_from_borders(const hexmap *m, stretch *s, float reach)
{
    const segment_range range = s->on->near_borders;
    for (int32_t i = 0; i < s->count; i++)
        s->rise[i] = 1;
    for (int32_t k = 0; k < range.count; k++) {
        const local_segment line = m->segments.items[range.first + k];
        for (int32_t i = 0; i < s->count; i++) {
            const float near =
                oro_maxf(1 - sqrtf(distance_squared(line, s->u[i], s->v[i])) / reach, 0);
            s->rise[i] *= 1 - near * near * near;
        }
    }
    /* Rounds the foot. */
    for (int32_t i = 0; i < s->count; i++)
        s->rise[i] *= 1.5f * s->rise[i] / (s->rise[i] + 0.5f);
}

static void shape_plateau(const hexmap *m, stretch *s)
{
    rise_from_borders(m, s, PLATEAU_EDGE);
}

/* A dome is 1 at its tile's center and 0 at the next, so that a group has saddles between
 * its tops. */
static void add_dome(const stretch *s, oro_point center, float *restrict uncovered)
{
    const float x = (float)center.x, y = (float)center.y;
    for (int32_t i = 0; i < s->count; i++) {
        const float dx = s->u[i] - x, dy = s->v[i] - y;
        const float dome = oro_maxf(1 - (dx * dx + dy * dy) * (1 / 3.0f), 0);
        uncovered[i] *= 1 - dome * dome * dome;
    }
}

static void shape_hill(const hexmap *m, stretch *s)
{
    float uncovered[SPOTS];
    for (int32_t i = 0; i < s->count; i++)
        uncovered[i] = 1;
    add_dome(s, (oro_point){0, 0, 0}, uncovered);
    for (int32_t side = 0; side < SIDES; side++)
        if (!has_side(s->on->borders, side))
            add_dome(s, neighbor_offset(side), uncovered);

    rise_from_borders(m, s, (float)APOTHEM);
    const float bend = m->roughness;
    for (int32_t i = 0; i < s->count; i++) {
        const float t = s->rise[i] * (1 - uncovered[i]);
        s->rise[i] = t + bend * s->noise[i] * t * (1 - t);
    }
}

/* Brings noise into -1..1 without cutting it off, which would leave flat tops. */
ORO_INLINE float squeeze(float noise)
{
    return noise / sqrtf(0.25f + noise * noise);
}

/* Octaves that are folded into sharp ribs. */
static void add_crags(uint64_t seed, double wavelength, stretch *s)
{
    float crags[SPOTS], octave[SPOTS], height = 1;
    memset(crags, 0, (size_t)s->count * sizeof *crags);
    for (int32_t k = 0; k < CRAG_OCTAVES; k++) {
        const fbm ribs = {oro_hash(seed, -1 - k), wavelength / (1 << k), 1, 0};
        fbm_points(&ribs, k & 1 ? s->y : s->x, k & 1 ? s->x : s->y, s->count, octave);
        for (int32_t i = 0; i < s->count; i++)
            crags[i] += height * (0.25f - fabsf(octave[i]));
        height *= 0.46f;
    }
    for (int32_t i = 0; i < s->count; i++)
        s->noise[i] = 0.2f + 0.42f * s->noise[i] + 0.38f * squeeze(crags[i]);
}

static void make_ridge_noise(const hexmap *m, stretch *s, bool craggy)
{
    const uint64_t seed = oro_hash2(m->seed, DRAW_RIDGE, m->ridge_seed);
    const double wavelength = m->ridge_wavelength / m->radius;
    fbm_points(&(fbm){seed, wavelength, 2, 0.5f}, s->x, s->y, s->count, s->noise);
    for (int32_t i = 0; i < s->count; i++)
        s->noise[i] = squeeze(s->noise[i]);
    if (craggy)
        add_crags(seed, 0.45 * wavelength, s);
}

static void make_plain_noise(const hexmap *m, const spots *at, float *restrict noise)
{
    if (at->plain_input) {
        for (int32_t i = 0; i < at->count; i++)
            noise[i] = input_noise(m, at->plain_input[i]);
        return;
    }
    const fbm swells = {oro_hash2(m->seed, DRAW_PLAIN, m->plain_seed),
                        m->plain_wavelength / m->radius, m->roughness > 0 ? 4 : 0, 0.55f};
    fbm_points(&swells, at->x, at->y, at->count, noise);
    for (int32_t i = 0; i < at->count; i++)
        noise[i] = squeeze(noise[i]);
}

/* Takes the spots from `first` to `end` - 1, with the plain noise at each. */
static void take_stretch(const hexmap *m, const spots *at, int32_t first, int32_t end,
                         const float *plain_noise, stretch *s)
{
    const oro_point center = center_of(hexagon_at(m, at->tiles[first]));
    s->on = &m->tiles[at->tiles[first]];
    for (s->count = 0; s->count < end - first; s->count++) {
        s->x[s->count] = at->x[first + s->count];
        s->y[s->count] = at->y[first + s->count];
        s->noise[s->count] = plain_noise[first + s->count];
    }
    for (; s->count % LANES; s->count++) {
        s->x[s->count] = center.x;
        s->y[s->count] = center.y;
        s->noise[s->count] = 0;
    }
    for (int32_t i = 0; i < s->count; i++) {
        s->u[i] = (float)(s->x[i] - center.x);
        s->v[i] = (float)(s->y[i] - center.y);
    }
}

static void raise_tile(const hexmap *m, const spots *at, int32_t first, int32_t end,
                       const float *plain_noise, float *heights)
{
    const tile_type *type = type_of(m, at->tiles[first]);
    const bool ridged = has_ridges(m, at->tiles[first]);
    stretch s;
    take_stretch(m, at, first, end, plain_noise, &s);
    if (ridged && at->ridge_input)
        for (int32_t i = first; i < end; i++)
            s.noise[i - first] = input_noise(m, at->ridge_input[i]);
    else if (ridged && m->roughness > 0)
        make_ridge_noise(m, &s, type->profile == PROFILE_MOUNTAIN);

    static void (*const shapes[PROFILES])(const hexmap *, stretch *) = {shape_water, shape_plateau,
                                                                        shape_hill, shape_mountain};
    shapes[type->profile](m, &s);

    /* A raised plain keeps its swells; all else ends at its level. */
    const float level = type->level, flattened = type->profile == PROFILE_PLAIN ? 0 : 1;
    for (int32_t i = first; i < end; i++)
        heights[i] += (level - flattened * heights[i]) * s.rise[i - first];
}

int32_t run_end(const spots *at, int32_t first)
{
    int32_t end = first + 1;
    while (end < at->count && at->tiles[end] == at->tiles[first])
        end++;
    return end;
}

static bool stays_at_base(const hexmap *m, int32_t index)
{
    return index == NO_TILE ||
           (type_of(m, index)->profile == PROFILE_PLAIN && type_of(m, index)->level == 0);
}

void ground_heights(const hexmap *m, const spots *at, float *heights)
{
    float plain_noise[SPOTS];
    make_plain_noise(m, at, plain_noise);
    const float half_range = m->plain_level * m->roughness / 2;
    for (int32_t i = 0; i < at->count; i++)
        heights[i] = half_range * (1 + plain_noise[i]);

    for (int32_t first = 0, end; first < at->count; first = end) {
        end = run_end(at, first);
        if (!stays_at_base(m, at->tiles[first]))
            raise_tile(m, at, first, end, plain_noise, heights);
    }
}

/* An input at each point, in scratch memory, or NULL if it is unconnected. Overwrites each z. */
static const float *sample_input(oro_node *node, int32_t port, oro_point *points, int64_t count)
{
    if (!node->in[port]->type)
        return NULL;
    oro_drape(node, port, points, count);
    float *samples = oro_scratch(node, count, sizeof *samples);
    for (int64_t i = 0; i < count; i++)
        samples[i] = (float)points[i].z;
    return samples;
}

typedef struct {
    const hexmap *map;
    oro_point *points;
    const int32_t *tiles;
    int64_t count;
} draping;

static void drape_chunk(oro_node *node, void *context, int64_t chunk)
{
    const draping *job = context;
    const int64_t start = chunk * DRAPE_CHUNK;
    const int64_t count = job->count - start < DRAPE_CHUNK ? job->count - start : DRAPE_CHUNK;
    oro_point *points = job->points + start;
    const float *ridge = sample_input(node, IN_RIDGE_NOISE, points, count);
    const float *plain = sample_input(node, IN_PLAIN_NOISE, points, count);
    const double per_radius = 1 / job->map->radius;

    spots at;
    float heights[SPOTS];
    for (int64_t done = 0; done < count; done += SPOTS) {
        at.count = (int32_t)(count - done < SPOTS ? count - done : SPOTS);
        at.ridge_input = ridge ? ridge + done : NULL;
        at.plain_input = plain ? plain + done : NULL;
        for (int32_t i = 0; i < at.count; i++) {
            at.x[i] = points[done + i].x * per_radius;
            at.y[i] = points[done + i].y * per_radius;
            at.tiles[i] = job->tiles[start + done + i];
        }
        ground_heights(job->map, &at, heights);
        for (int32_t i = 0; i < at.count; i++)
            points[done + i].z = heights[i];
    }
}

void drape_on_ground(const hexmap *m, oro_node *node, oro_point *points, const int32_t *tiles,
                     int64_t count)
{
    draping job = {m, points, tiles, count};
    oro_parallel(node, (count + DRAPE_CHUNK - 1) / DRAPE_CHUNK, drape_chunk, &job);
}
