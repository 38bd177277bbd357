/* The scene as a block cut from the ground, seen in perspective.
 *
 * Distance ignores height, as it does through a shift lens, so a column of the picture sees one
 * straight line across the map. Walking that line from front to back paints the column from the
 * bottom up, with the exact cover of each pixel and no search for intersections. */
#include "preview.h"

enum { COLUMNS_A_TASK = 16, RAYS_A_COLUMN = 3 };

typedef struct {
    const scene *s;
    const picture *into;
    double center_x, center_y; /* of the map, in cells */
    double ahead_x, ahead_y;   /* the direction of view */
    double sin_tilt, cos_tilt;
    double distance;            /* from the eye to the center */
    double base;                /* the height of the block's underside */
    double scale, left, bottom; /* pixels a cell, and the picture's corner in projected cells */
    oro_color background;
} camera;

typedef struct {
    float r, g, b;
} rgb;

static rgb mix_rgb(rgb a, rgb b, float t)
{
    return (rgb){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

static rgb scale_rgb(rgb a, float by)
{
    return (rgb){a.r * by, a.g * by, a.b * by};
}

/* Where a place appears, in cells to the right of the center and above it. */
static oro_point project(const camera *c, oro_point p)
{
    const double x = p.x - c->center_x, y = p.y - c->center_y;
    const double ahead = x * c->ahead_x + y * c->ahead_y, right = y * c->ahead_x - x * c->ahead_y;
    const double nearness = c->distance / (c->distance + ahead * c->cos_tilt);
    return (oro_point){right * nearness, (ahead * c->sin_tilt + p.z * c->cos_tilt) * nearness, 0};
}

static void widen(oro_point *low, oro_point *high, oro_point p)
{
    *low = (oro_point){oro_min(low->x, p.x), oro_min(low->y, p.y), 0};
    *high = (oro_point){oro_max(high->x, p.x), oro_max(high->y, p.y), 0};
}

static oro_point project_sample(const camera *c, double x, double y)
{
    const int32_t column = (int32_t)oro_clamp(x, 0, c->s->width - 1);
    const int32_t row = (int32_t)oro_clamp(y, 0, c->s->height - 1);
    return project(c, (oro_point){column, row, row_of(c->s, c->s->surface, row)[column]});
}

/* Fits the whole block into the picture, then zooms in on the focus. */
static void frame(camera *c)
{
    const scene *s = c->s;
    const int steps = 96;
    oro_point low = project_sample(c, 0, 0), high = low;
    for (int j = 0; j <= steps; j++)
        for (int i = 0; i <= steps; i++)
            widen(&low, &high,
                  project_sample(c, (double)s->width * i / steps, (double)s->height * j / steps));
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            widen(&low, &high,
                  project(c, (oro_point){2 * c->center_x * i, 2 * c->center_y * j, c->base}));

    oro_point middle = {(low.x + high.x) / 2, (low.y + high.y) / 2, 0};
    if (s->look->focus.count) {
        const double *focus = s->look->focus.values;
        const oro_point place = in_cells(s, (oro_point){focus[0], focus[1], 0});
        middle = project_sample(c, place.x, place.y);
    }
    c->scale = s->look->zoom * oro_min(0.95 * c->into->width / (high.x - low.x),
                                       0.92 * c->into->height / (high.y - low.y));
    c->left = middle.x - c->into->width / c->scale / 2;
    c->bottom = middle.y - c->into->height / c->scale / 2;
}

/* The line across the map that one ray of a column sees. */
typedef struct {
    double x, y, dx, dy; /* it is at (x + dx * ahead, y + dy * ahead) */
    double enter, leave; /* values of `ahead`; it misses the map unless enter < leave */
    int through_x;       /* 1 if it enters by the west or east wall */
} track;

static void clip_axis(track *t, double start, double step, double size, int is_x)
{
    const double safe_step = fabs(step) < 1e-12 ? 1e-12 : step;
    const double a = -start / safe_step, b = (size - start) / safe_step;
    if (oro_min(a, b) > t->enter) {
        t->enter = oro_min(a, b);
        t->through_x = is_x;
    }
    t->leave = oro_min(t->leave, oro_max(a, b));
}

static track track_at(const camera *c, double column)
{
    const double right = c->left + column / c->scale, spread = right * c->cos_tilt / c->distance;
    track t = {.x = c->center_x - c->ahead_y * right,
               .y = c->center_y + c->ahead_x * right,
               .dx = c->ahead_x - c->ahead_y * spread,
               .dy = c->ahead_y + c->ahead_x * spread,
               .enter = -c->distance / 2,
               .leave = c->distance / 2};
    clip_axis(&t, t.x, t.dx, 2 * c->center_x, 1);
    clip_axis(&t, t.y, t.dy, 2 * c->center_y, 0);
    return t;
}

/* The row, counted up from the picture's bottom, at which a height appears. */
static inline float row_at(const camera *c, double ahead, double z)
{
    const double up =
        (ahead * c->sin_tilt + z * c->cos_tilt) * c->distance / (c->distance + ahead * c->cos_tilt);
    return (float)((up - c->bottom) * c->scale);
}

/* A place between four samples. */
typedef struct {
    int64_t index;
    int32_t stride;
    float east, south;
} spot;

static inline spot spot_at(const scene *s, const track *t, double ahead)
{
    const double x = t->x + t->dx * ahead, y = t->y + t->dy * ahead;
    const int32_t column = (int32_t)oro_clamp(x, 0, s->width - 2);
    const int32_t row = (int32_t)oro_clamp(y, 0, s->height - 2);
    return (spot){(int64_t)row * s->width + column, s->width, (float)(x - column),
                  (float)(y - row)};
}

static inline float sample(const float *plane, spot at)
{
    const float *above = plane + at.index, *below = above + at.stride;
    const float north = above[0] + (above[1] - above[0]) * at.east;
    const float south = below[0] + (below[1] - below[0]) * at.east;
    return north + (south - north) * at.south;
}

/* One column of the picture, from the bottom up. Each ray adds its colors and its cover. */
typedef struct {
    int32_t height;
    rgb *sum;
    float *cover;
    float painted; /* the row up to which this ray has painted */
} column;

/* Paints what is still open of the rows from `low` to `high`. */
static inline void paint(column *onto, float low, rgb low_color, float high, rgb high_color)
{
    const float end = oro_minf(high, (float)onto->height), per_row = 1 / (high - low + 1e-9f);
    float from = oro_maxf(low, onto->painted);
    while (from < end) {
        const int32_t row = (int32_t)from;
        const float to = oro_minf((float)(row + 1), end), part = to - from;
        const rgb color = mix_rgb(low_color, high_color, ((from + to) / 2 - low) * per_row);
        onto->sum[row].r += color.r * part;
        onto->sum[row].g += color.g * part;
        onto->sum[row].b += color.b * part;
        onto->cover[row] += part;
        from = to;
    }
    onto->painted = from;
}

/* The cut face where the track enters: rock, and any water above it. */
static void paint_wall(const camera *c, const track *t, column *onto)
{
    static const rgb rock = {0.43f, 0.37f, 0.32f}, dust = {0.36f, 0.36f, 0.37f};
    static const rgb deep = {0.06f, 0.19f, 0.32f}, clear = {0.17f, 0.45f, 0.58f};
    const scene *s = c->s;
    const float sun = s->look->sun / 360;
    const float toward_sun = t->through_x ? oro_sin_turnsf(sun) * (t->dx > 0 ? -1.0f : 1.0f)
                                          : oro_cos_turnsf(sun) * (t->dy > 0 ? 1.0f : -1.0f);
    const float light = 0.68f + 0.32f * oro_maxf(toward_sun, 0);
    const int is_gray = s->look->palette == PALETTE_MOON || s->look->palette == PALETTE_GRAY;
    const rgb face = scale_rgb(is_gray ? dust : rock, light);
    const spot at = spot_at(s, t, t->enter);
    const float ground = row_at(c, t->enter, sample(s->ground, at));
    paint(onto, row_at(c, t->enter, c->base), scale_rgb(face, 0.62f), ground, face);
    paint(onto, ground, scale_rgb(deep, light), row_at(c, t->enter, sample(s->surface, at)),
          scale_rgb(clear, light));
}

static inline rgb seen_color(const camera *c, spot at, double ahead)
{
    static const rgb air = {0.66f, 0.75f, 0.86f};
    const scene *s = c->s;
    const rgb lit = {sample(s->color.rgb[0], at), sample(s->color.rgb[1], at),
                     sample(s->color.rgb[2], at)};
    const float far = oro_maxf((float)(ahead * c->cos_tilt / c->distance) + 0.12f, 0);
    return s->look->palette == PALETTE_MOON ? lit : mix_rgb(lit, air, 0.45f * far);
}

static void paint_ground(const camera *c, const track *t, column *onto)
{
    const int32_t steps = (int32_t)((t->leave - t->enter) * 1.3) + 1;
    const double step = (t->leave - t->enter) / steps;
    spot last = spot_at(c->s, t, t->enter);
    float last_row = row_at(c, t->enter, sample(c->s->surface, last));
    rgb last_color = {0};
    int has_color = 0;
    for (int32_t k = 1; k <= steps && onto->painted < (float)onto->height; k++) {
        const double ahead = t->enter + step * k;
        const spot here = spot_at(c->s, t, ahead);
        const float row = row_at(c, ahead, sample(c->s->surface, here));
        const int is_seen = row > onto->painted;
        if (is_seen) {
            const rgb color = seen_color(c, here, ahead);
            paint(onto, last_row, has_color ? last_color : seen_color(c, last, ahead), row, color);
            last_color = color;
        }
        has_color = is_seen;
        last = here;
        last_row = row;
    }
}

/* What shows beside the block: a floor that darkens toward its foot. */
static rgb floor_color(const camera *c, const track *t, int32_t row)
{
    const double up = c->bottom + (row + 0.5) / c->scale;
    const double below_horizon = c->sin_tilt * c->distance - up * c->cos_tilt;
    const double ahead = (up - c->base * c->cos_tilt) * c->distance / oro_max(below_horizon, 1e-6);
    const double x = oro_max(fabs(t->x + t->dx * ahead - c->center_x) - c->center_x, 0);
    const double y = oro_max(fabs(t->y + t->dy * ahead - c->center_y) - c->center_y, 0);
    const double away = 1 + sqrt(x * x + y * y) / (0.03 * c->distance);
    const rgb plain = {c->background.r, c->background.g, c->background.b};
    return scale_rgb(plain, (float)(1 - 0.55 / (away * away * away)));
}

static void draw_column(const camera *c, column *rows, int32_t x)
{
    memset(rows->sum, 0, (size_t)rows->height * sizeof *rows->sum);
    memset(rows->cover, 0, (size_t)rows->height * sizeof *rows->cover);
    for (int ray = 0; ray < RAYS_A_COLUMN; ray++) {
        const track t = track_at(c, x + (ray + 0.5) / RAYS_A_COLUMN);
        rows->painted = 0;
        if (t.enter < t.leave) {
            paint_wall(c, &t, rows);
            paint_ground(c, &t, rows);
        }
    }
    const track middle = track_at(c, x + 0.5);
    for (int32_t row = 0; row < rows->height; row++) {
        const float open = RAYS_A_COLUMN - rows->cover[row];
        const rgb behind = open > 1e-3f ? scale_rgb(floor_color(c, &middle, row), open) : (rgb){0};
        const int64_t pixel = (int64_t)(rows->height - 1 - row) * c->into->width + x;
        c->into->rgb[0][pixel] = (rows->sum[row].r + behind.r) / RAYS_A_COLUMN;
        c->into->rgb[1][pixel] = (rows->sum[row].g + behind.g) / RAYS_A_COLUMN;
        c->into->rgb[2][pixel] = (rows->sum[row].b + behind.b) / RAYS_A_COLUMN;
    }
}

static void draw_columns(oro_node *node, void *context, int64_t task)
{
    const camera *c = context;
    const int32_t height = c->into->height, first = (int32_t)task * COLUMNS_A_TASK;
    column rows = {height, oro_scratch(node, height, sizeof(rgb)),
                   oro_scratch(node, height, sizeof(float)), 0};
    for (int32_t x = first; x < first + COLUMNS_A_TASK && x < c->into->width; x++)
        draw_column(c, &rows, x);
}

double draw_oblique(const scene *s, const picture *into)
{
    const preview *look = s->look;
    const double side = oro_max(s->width, s->height);
    camera c = {.s = s,
                .into = into,
                .center_x = (s->width - 1) / 2.0,
                .center_y = (s->height - 1) / 2.0,
                .ahead_x = oro_sin_turns(look->heading / 360.0),
                .ahead_y = -oro_cos_turns(look->heading / 360.0),
                .sin_tilt = oro_sin_turns(look->tilt / 360.0),
                .cos_tilt = oro_cos_turns(look->tilt / 360.0),
                .distance = 2.2 * side,
                .base = -0.022 * side,
                .background = look->background};
    frame(&c);
    oro_parallel(s->node, (into->width + COLUMNS_A_TASK - 1) / COLUMNS_A_TASK, draw_columns, &c);
    return 1 / c.scale;
}
