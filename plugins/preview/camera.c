#include "camera.h"

/* Where a place appears, in cells to the right of the center and above it. */
static oro_point project(const camera *c, oro_point p)
{
    const double x = p.x - c->center_x, y = p.y - c->center_y;
    const double ahead = x * c->ahead_x + y * c->ahead_y, right = y * c->ahead_x - x * c->ahead_y;
    const double nearness = 1 / (1 + ahead * c->per_distance);
    return (oro_point){right * nearness, (ahead * c->sin_tilt + p.z * c->cos_tilt) * nearness, 0};
}

static void widen(oro_point *low, oro_point *high, oro_point p)
{
    *low = (oro_point){oro_min(low->x, p.x), oro_min(low->y, p.y), 0};
    *high = (oro_point){oro_max(high->x, p.x), oro_max(high->y, p.y), 0};
}

static oro_point place_at(const scene *s, double x, double y)
{
    const int32_t column = (int32_t)oro_clamp(x, 0, s->width - 1);
    const int32_t row = (int32_t)oro_clamp(y, 0, s->height - 1);
    return (oro_point){column, row, row_of(s, s->surface, row)[column]};
}

/* The bounds in the picture of the whole block, or at sea of the land. */
static void measure(const camera *c, oro_point *low, oro_point *high)
{
    const scene *s = c->s;
    const int32_t step = (int32_t)oro_max(s->width, s->height) / 128 + 1;
    const double least = 0.02 * c->distance;
    const oro_point middle = project(c, place_at(s, c->center_x, c->center_y));
    *low = (oro_point){middle.x - least, middle.y - least, 0};
    *high = (oro_point){middle.x + least, middle.y + least, 0};
    for (int32_t y = 0; y < s->height + step; y += step)
        for (int32_t x = 0; x < s->width + step; x += step)
            if (place_at(s, x, y).z > c->base)
                widen(low, high, project(c, place_at(s, x, y)));
    for (int j = 0; j < 2 && !c->is_at_sea; j++)
        for (int i = 0; i < 2; i++)
            widen(low, high,
                  project(c, (oro_point){2 * c->center_x * i, 2 * c->center_y * j, c->base}));
}

/* Fits the terrain into the picture, then zooms in on the focus. */
static void frame(camera *c)
{
    const scene *s = c->s;
    const double fill = c->is_at_sea ? 0.86 : 0.94;
    oro_point low, high;
    measure(c, &low, &high);
    oro_point middle = {(low.x + high.x) / 2, (low.y + high.y) / 2, 0};
    if (s->look->focus.count) {
        const double *focus = s->look->focus.values;
        const oro_point place = in_cells(s, (oro_point){focus[0], focus[1], 0});
        middle = project(c, place_at(s, place.x, place.y));
    }
    c->scale = s->look->zoom * fill *
               oro_min(c->into->width / (high.x - low.x), c->into->height / (high.y - low.y));
    c->left = middle.x - c->into->width / c->scale / 2;
    c->bottom = middle.y - c->into->height / c->scale / 2;
}

static int is_ringed_by_sea(const scene *s)
{
    return s->sea > 0 && s->top > s->sea && edge_range(s).high < s->sea;
}

camera aim_camera(const scene *s, const picture *into)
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
                .haze = look->palette == PALETTE_MOON ? 0 : 0.55f,
                .is_at_sea = !oro_given(look->background.r) && is_ringed_by_sea(s)};
    c.per_distance = c.cos_tilt / c.distance;
    c.base = c.is_at_sea ? s->sea : -0.022 * side;
    frame(&c);
    return c;
}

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

track track_at(const camera *c, double column)
{
    const double right = c->left + column / c->scale, spread = right * c->per_distance;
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
