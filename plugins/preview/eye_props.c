/* Stand-ins for what points place: finds them, casts their shadows, and sorts them for drawing. */
#include "eye_props.h"
#include "common/places.h"
#include <orograph/kit/array.h>
#include <orograph/kit/field.h>

#include <stdlib.h>

/* A kind of prop whose name holds one of `words` has this form. Meters, at a size of 1. */
static const struct {
    const char *words[10];
    float height, radius;
    uint32_t color;
} forms[] = {
    [CONIFER] = {{"pine", "fir", "spruce", "conifer", "larch", "cedar"}, 15, 3.3f, 0x48663f},
    [UMBRELLA] = {{"acacia"}, 7, 5, 0x66763f},
    [PALM] = {{"palm"}, 12, 3.5f, 0x5c8440},
    [BROADLEAF] = {{"tree", "oak", "birch", "beech", "maple", "willow", "kapok", "forest"},
                   12,
                   4.8f,
                   0x5f803f},
    [CACTUS] = {{"cactus", "saguaro"}, 4, 0.9f, 0x6d8355},
    [TUFT] = {{"grass", "reed", "fern", "tussock"}, 0.7f, 0.6f, 0x7b8f4c},
    [BUSH] = {{"bush", "shrub", "scrub", "heath"}, 1.5f, 1.3f, 0x627d43},
    [ROCK] = {{"rock", "stone", "boulder"}, 1, 1.1f, 0x928c83},
    [HOUSE] = {{"house", "hut", "barn", "cabin", "building"}, 7, 6, 0xd9cfba},
    [POST] = {{NULL}, 2.5f, 0.2f, 0xffffff}};

static int32_t form_named(const char *kind)
{
    for (int32_t form = 0; kind && form < POST; form++)
        for (const char *const *word = forms[form].words; *word; word++)
            if (strstr(kind, *word))
                return form;
    return POST;
}

typedef ARRAY(prop) prop_list;

static void gather_props(const viewer *v, const oro_points *points, overlay item, prop_list *into)
{
    const scene *s = v->s;
    const oro_field *kinds = text_field(points->fields, points->field_count, "kind");
    const oro_field *sizes = number_field(points->fields, points->field_count, "size");
    const oro_field *directions = number_field(points->fields, points->field_count, "direction");
    for (int64_t i = 0; i < points->count; i++) {
        oro_point foot = in_cells(s, points->points[i]);
        if (i % 4096 == 0)
            oro_progress(s->node, 0.7);
        if (foot.x < 0 || foot.y < 0 || foot.x > s->width - 1 || foot.y > s->height - 1)
            continue;
        foot.z = smooth_ground(s, foot.x, foot.y);
        const int32_t form = form_named(kinds ? field_text(kinds, i) : item.kind);
        const double scale = oro_clamp(field_or(sizes, i, 1) / s->grid.spacing, 1e-9, 1e3);
        const double x = foot.x - v->eye.x, y = foot.y - v->eye.y;
        const double ahead = x * v->ahead_x + y * v->ahead_y;
        const double right = y * v->ahead_x - x * v->ahead_y;
        const uint32_t seed = (uint32_t)place_hash(0, points->points[i].x, points->points[i].y);
        const oro_color color = oro_given(item.color.r) ? item.color : hex_color(forms[form].color);
        const float shade = 0.75f + 0.5f * oro_unitf(seed);
        const float warmth = form <= BUSH ? 0.8f + 0.5f * oro_unitf(seed << 12) : 1;
        ARRAY_PUSH(s->node, into,
                   (prop){.foot = foot,
                          .ahead = (float)ahead,
                          .column = (float)(v->into->width / 2.0 +
                                            v->focal * right / oro_max(ahead, 1e-6)),
                          .height = (float)(forms[form].height * scale),
                          .radius = (float)(forms[form].radius * scale),
                          .sunlight = bilinear(s, s->sun, foot.x, foot.y),
                          .turn = (float)oro_clamp(
                              (field_or(directions, i, 0) - s->look->heading) / 360, -1e6, 1e6),
                          .form = form,
                          .seed = seed,
                          .albedo = scale_rgb((rgb){color.r * color.r * warmth, color.g * color.g,
                                                    color.b * color.b},
                                              shade)});
    }
}

static void darken_row(const scene *s, void *context, int32_t y)
{
    const float *cover = row_of(s, context, y), darkness = 0.85f * s->look->shadows;
    float *sun = row_of(s, s->sun, y), *sky = row_of(s, s->sky, y);
    for (int32_t x = 0; x < s->width; x++) {
        sun[x] *= 1 - darkness * cover[x];
        sky[x] *= 1 - 0.2f * darkness * cover[x];
    }
}

/* Props much thinner than a cell cast none, since it would be too wide. */
static void cast_prop_shadows(const viewer *v, const prop_list *props)
{
    const scene *s = v->s;
    const stencil shadows = {s->width, s->height, new_plane(s)};
    const float length = 1 / oro_maxf(v->light.up, 0.2f);
    for (int64_t i = 0; i < props->count; i++) {
        const prop *p = &props->items[i];
        const double dx = -v->light.east * length * p->height;
        const double dy = -v->light.south * length * p->height;
        const double start = p->form <= BROADLEAF ? 0.25 : 0.1,
                     end = p->form == CONIFER ? 0.9 : 0.7;
        const double radius = 0.8 * p->radius - 0.3 / (1 + 4 * p->radius);
        if (p->radius > 0.2f)
            stroke(shadows, (oro_point){p->foot.x + dx * start, p->foot.y + dy * start, radius},
                   (oro_point){p->foot.x + dx * end, p->foot.y + dy * end,
                               p->form == CONIFER ? 0 : radius});
        if (i % 256 == 0)
            oro_progress(s->node, 0.7);
    }
    for_each_row(s, darken_row, shadows.cover);
    oro_release(s->node, shadows.cover);
}

typedef struct {
    int32_t first, end;
} span;

/* A prop so near that the eye would be in its branches is left out. */
static span strips_of(const viewer *v, const prop *p)
{
    if (p->ahead < 1.2f * p->radius)
        return (span){0, 0};
    const float reach = v->focal * p->radius / p->ahead, width = (float)v->into->width;
    if (p->column + reach < 0 || p->column - reach >= width)
        return (span){0, 0};
    return (span){(int32_t)oro_maxf(p->column - reach, 0) / STRIP_COLUMNS,
                  (int32_t)oro_minf(p->column + reach, width - 1) / STRIP_COLUMNS + 1};
}

static int nearer_first(const void *a, const void *b)
{
    const prop *p = a, *q = b;
    if (p->ahead != q->ahead)
        return p->ahead < q->ahead ? -1 : 1;
    return (p->seed > q->seed) - (p->seed < q->seed);
}

static void sort_into_strips(viewer *v, prop_list *props)
{
    oro_node *node = v->s->node;
    const int32_t strips = (v->into->width + STRIP_COLUMNS - 1) / STRIP_COLUMNS;
    int64_t *starts = oro_alloc(node, strips + 2, sizeof *starts), shown = 0;
    for (int64_t i = 0; i < props->count; i++) {
        const span reached = strips_of(v, &props->items[i]);
        for (int32_t k = reached.first; k < reached.end; k++)
            starts[k + 2]++;
        if (reached.end > 0)
            props->items[shown++] = props->items[i];
    }
    if (shown > 0)
        qsort(props->items, (size_t)shown, sizeof(prop), nearer_first);
    for (int32_t k = 0; k < strips; k++)
        starts[k + 2] += starts[k + 1];
    v->prop_numbers = oro_alloc(node, starts[strips + 1], sizeof *v->prop_numbers);
    for (int32_t i = 0; i < shown; i++) {
        const span reached = strips_of(v, &props->items[i]);
        for (int32_t k = reached.first; k < reached.end; k++)
            v->prop_numbers[starts[k + 1]++] = i;
    }
    v->prop_starts = starts;
    v->props = props->items;
}

void plant_props(viewer *v)
{
    prop_list props = {0};
    for (int64_t k = 0; k < overlay_count(v->s); k++) {
        const overlay item = overlay_at(v->s, k);
        const oro_port *port = v->s->node->in[item.in];
        if (port->type == ORO_POINTS)
            gather_props(v, port->geometry, item, &props);
    }
    if (props.count > 0)
        cast_prop_shadows(v, &props);
    sort_into_strips(v, &props);
}
