/* Wears the banks. Each sample gets a shift, and a bank there is as high as it would be that much
 * nearer to the water. The shift is noise, plus what rounds the crease inside a bend. */
#include "rivers.h"
#include "waves.h"

#define UNREACHED 1e9f
/* In meters: how far a crease is rounded, the shortest wave, and the coarsest level to show any. */
#define ROUNDING 15
#define SHORTEST_WAVE 8
#define COARSEST_WEAR 16
/* Curved banks have no one slope, and count as this. */
#define USUAL_SLOPE 0.3
/* Of the way to the water, by the noise and again by the rounding. */
#define MOST_SHIFT 0.45f
/* Of the room that a bank at an angle has for its height. It seldom needs more, and is unworn
 * there. */
#define WORN_SHARE 0.66f
/* Of that, over which the wear fades out. */
#define FADING_SHARE 0.3f
enum { MOST_PASSES = 4, OCTAVES = 4, OCTAVE_RATIO = 3 };
enum { UNWORN_SAMPLES = 2 /* beside the water, on which its edge rests */ };

/* Over the block and a rim around it. */
typedef struct {
    oro_view outs;          /* how far the nearest water is */
    oro_view cones;         /* the lowest bank, as if it went on for ever, in units of its run */
    oro_view shares;        /* of the wear that shows */
    oro_view narrow, broad; /* blurs of that */
} bank_survey;

int32_t wear_rim(const oro_node *node)
{
    int32_t passes = !node->level;
    while (passes < MOST_PASSES && ((2 << passes) - 1) * node->grid.spacing <= ROUNDING)
        passes++;
    return (1 << passes) - 1;
}

bool is_worn(const carve *c, const oro_node *node)
{
    return c->mode == MODE_CUT && c->roughness > 0 && c->bank > UNWORN_SAMPLES * c->spacing &&
           (!node->level || node->grid.spacing <= COARSEST_WEAR);
}

/* A value at the start of a piece, and its gain by the end. */
typedef struct {
    float start, gain;
} incline;

typedef struct {
    const bank_survey *survey;
    incline foot, per_worn;
    float per_slope;
} piece_survey;

/* How far from the water a bank is worn. */
static float worn_part(const carve *c, float bank, float half_width)
{
    return c->bank < INFINITY ? bank : WORN_SHARE * oro_maxf(bank - 2 * half_width, bank / 4);
}

ORO_INLINE void note_bank(float out, float foot, float per_worn, float *restrict least_out,
                          float *restrict cone, float *restrict share)
{
    *least_out = oro_minf(*least_out, out);
    *cone = oro_minf(*cone, out + foot);
    *share = oro_maxf(*share, 1 - out * per_worn);
}

/* A short piece needs less care than in the cut: floats, and even changes from end to end. */
static void survey_run(piece p, piece_survey own, sample_run s, float *restrict outs,
                       float *restrict cones, float *restrict shares)
{
    const float east = (float)(p.end_x - p.x), south = (float)(p.end_y - p.y);
    const float y = (float)(s.y - p.y), per_square = (float)(1 / (p.length * p.length));
    const float half_width = (float)p.half_width, widening = (float)p.widening;
    for (int32_t i = 0; i < s.count; i++) {
        const float x = (float)(s.x[i] - p.x), t = unit_clamp((x * east + y * south) * per_square);
        const float across = x - t * east, down = y - t * south;
        const float out =
            oro_maxf(sqrtf(across * across + down * down) - half_width - t * widening, 0);
        note_bank(out, own.foot.start + t * own.foot.gain,
                  own.per_worn.start + t * own.per_worn.gain, outs + i, cones + i, shares + i);
    }
}

static void survey_row(const void *context, const earthworks *e, const piece *p, sample_run s)
{
    const piece_survey *own = context;
    float *outs = samples_of(&own->survey->outs, s), *cones = samples_of(&own->survey->cones, s);
    float *shares = samples_of(&own->survey->shares, s);
    if (p->parts <= MOST_EVEN_PARTS) {
        survey_run(*p, *own, s, outs, cones, shares);
        return;
    }
    for (int32_t i = 0; i < s.count; i++) {
        const bearing b = bearing_of(p, e->beds, s.x[i], s.y);
        const float bank =
            e->banks ? between_stations(e->banks, b.station, b.onward) : (float)p->bank;
        note_bank(oro_maxf(b.distance - b.half_width, 0), water_level(p, b) * own->per_slope,
                  1 / worn_part(e->carve, bank, b.half_width), outs + i, cones + i, shares + i);
    }
}

static void survey_piece(const canvas *wide, const bank_survey *v, const earthworks *e,
                         const piece *p, double rim)
{
    const float per_slope = (float)(1 / (e->banks ? e->carve->slope : USUAL_SLOPE));
    float feet[2], per_worn[2];
    for (int32_t end = 0; end < 2; end++) {
        const int32_t i = p->first + end * p->parts;
        feet[end] = (e->beds[i] + (p->depth + (float)end * p->deepening) * p->fill) * per_slope;
        per_worn[end] = 1 / worn_part(e->carve, e->banks ? e->banks[i] : (float)p->bank,
                                      (float)(p->half_width + end * p->widening));
    }
    const piece_survey own = {
        v, {feet[0], feet[1] - feet[0]}, {per_worn[0], per_worn[1] - per_worn[0]}, per_slope};
    const float narrowest = (float)(p->half_width + oro_min(p->widening, 0));
    paint_piece(wide, e, p, worn_part(e->carve, (float)p->bank, narrowest) + sqrt(2) * rim,
                survey_row, &own);
}

static void blur_row(const float *restrict from, int64_t step, int32_t count, float *restrict to)
{
    for (int32_t x = 0; x < count; x++)
        to[x] = 0.5f * from[x] + 0.25f * (from[x - step] + from[x + step]);
}

/* A pass of 1 2 1 whose taps lie `step` apart. After those of 1, 2, 4 and so on, the blur is a
 * tent, and has spoiled a rim as wide as their sum. */
static oro_view blurred(oro_node *node, oro_view from, oro_rect rect, int32_t step)
{
    const oro_view result = oro_scratch_view(node, 1, rect);
    float *down = oro_scratch(node, rect.width, sizeof *down);
    const int32_t spoiled = step - 1, rim = spoiled + step;
    for (int32_t y = rim; y < rect.height - rim; y++) {
        blur_row(oro_view_row(&from, 0, y) + spoiled, step * from.stride, rect.width - 2 * spoiled,
                 down + spoiled);
        blur_row(down + rim, step, rect.width - 2 * rim, oro_view_row(&result, 0, y) + rim);
    }
    return result;
}

static bank_survey survey_banks(const canvas *part, int32_t rim)
{
    oro_node *node = part->node;
    canvas wide = *part;
    wide.rect = oro_rect_grown(part->rect, rim, rim);
    wide.columns = column_positions(node, wide.rect);
    bank_survey v = {filled_view(&wide, UNREACHED), filled_view(&wide, UNREACHED),
                     .shares = filled_view(&wide, 0)};
    for (int64_t i = 0; i < part->near.count; i++) {
        const earthworks *e = &part->near.items[i];
        for (int64_t k = 0; k < part->pieces[i].count; k++)
            survey_piece(&wide, &v, e, &e->pieces.items[part->pieces[i].items[k]],
                         rim * node->grid.spacing);
    }
    v.narrow = v.broad = v.cones;
    for (int32_t step = 1; step <= rim; step *= 2) {
        v.broad = blurred(node, v.broad, wide.rect, step);
        v.narrow = step <= 2 ? v.broad : v.narrow;
    }
    return v;
}

typedef struct {
    wave noise;
    float half_length, strength;
} octave;

/* Returns how many of them show. */
static int32_t list_octaves(const canvas *part, octave octaves[OCTAVES])
{
    static const double strengths[OCTAVES] = {0.7, 1.2, 1.5, 1.0};
    const oro_node *node = part->node;
    double length = SHORTEST_WAVE;
    int32_t count = 0;
    for (int32_t k = 0; k < OCTAVES; k++, length *= OCTAVE_RATIO) {
        const double strength = part->near.items->carve->roughness * strengths[k] *
                                oro_smoothstep(2, 4, length / node->grid.spacing);
        if (strength > 0)
            octaves[count++] = (octave){wave_over(part, oro_hash(node->seed, k), length),
                                        (float)(length / 2), (float)strength};
    }
    return count;
}

/* Near the water there is room only for small waves. */
static void add_octave(octave o, noise_blend blend, window run, const float *restrict outs,
                       float *restrict shifts)
{
    for (int32_t i = run.left; i < run.right; i++)
        shifts[i] +=
            o.strength * oro_minf(outs[i], o.half_length) *
            noise_between((noise_cut){o.noise.upper.heights[i], o.noise.upper.souths[i]},
                          (noise_cut){o.noise.lower.heights[i], o.noise.lower.souths[i]}, blend);
}

/* And only for a narrow rounding. `at` is the row's start in the survey. */
static void round_creases(const bank_survey *v, int64_t at, window run, float unworn,
                          float rounding, float *restrict shifts)
{
    const float *outs = v->outs.data + at, *cones = v->cones.data + at;
    const float *narrow = v->narrow.data + at, *broad = v->broad.data + at;
    const float *shares = v->shares.data + at;
    const float per_rounding = 0.5f / rounding;
    for (int32_t i = run.left; i < run.right; i++) {
        const float room = MOST_SHIFT * oro_maxf(outs[i] - unworn, 1e-12f);
        const float noise = shifts[i] * room / sqrtf(room * room + shifts[i] * shifts[i]);
        const float blur = broad[i] + (narrow[i] - broad[i]) * smooth_fall(outs[i] * per_rounding);
        shifts[i] = (noise + oro_clampf(cones[i] - blur, 0, room)) *
                    smooth_fall(1 - shares[i] * (1 / FADING_SHARE));
    }
}

oro_view wear_banks(const canvas *on)
{
    const oro_grid *grid = &on->node->grid;
    const oro_view shifts = filled_view(on, 0);
    const window reached = window_of_pieces(on);
    if (window_is_empty(reached))
        return shifts;
    canvas part = *on;
    part.rect = (oro_rect){on->rect.x + reached.left, on->rect.y + reached.top,
                           reached.right - reached.left, reached.bottom - reached.top};
    part.columns += reached.left;
    const int32_t rim = wear_rim(on->node);
    const bank_survey v = survey_banks(&part, rim);
    octave octaves[OCTAVES];
    const int32_t count = list_octaves(&part, octaves);

    for (int32_t y = 0; y < part.rect.height; y++) {
        const int64_t at = (y + rim) * v.outs.stride + rim;
        float *row = oro_view_row(&shifts, 0, reached.top + y) + reached.left;
        for (window run = {0}; next_run(v.shares.data + at, part.rect.width, &run);) {
            for (octave *o = octaves; o < octaves + count; o++) {
                const noise_blend blend = move_to_row(&part, &o->noise, y);
                add_octave(*o, blend, run, v.outs.data + at, row);
            }
            round_creases(&v, at, run, (float)(UNWORN_SAMPLES * on->near.items->carve->spacing),
                          (float)(oro_max(rim, 1) * grid->spacing), row);
        }
    }
    return shifts;
}
