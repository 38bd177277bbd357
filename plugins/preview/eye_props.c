/* Stand-ins for what points place: trees, bushes, rocks, houses and posts. Each is a silhouette
 * that faces the eye, shaded as if it were round. */
#include "eye.h"
#include <orograph/kit/array.h>
#include <orograph/kit/field.h>
#include <orograph/kit/noise.h>

#include <stdbool.h>
#include <stdlib.h>

enum { CONIFER, BROADLEAF, BUSH, ROCK, HOUSE, POST };

/* A kind of prop whose name holds one of `words` has this form. Meters, at a size of 1. */
static const struct {
    const char *words[9];
    float height, radius;
    uint32_t color;
} forms[] = {
    [CONIFER] = {{"pine", "fir", "spruce", "conifer", "larch", "cedar"}, 15, 3.3f, 0x48663f},
    [BROADLEAF] = {{"tree", "oak", "birch", "beech", "maple", "willow", "palm", "forest"},
                   12,
                   4.8f,
                   0x5f803f},
    [BUSH] = {{"bush", "shrub", "scrub", "reed", "fern", "grass"}, 1.5f, 1.3f, 0x627d43},
    [ROCK] = {{"rock", "stone", "boulder"}, 1, 1.1f, 0x928c83},
    [HOUSE] = {{"house", "hut", "barn", "cabin", "building"}, 7, 6, 0xd9cfba},
    [POST] = {{NULL}, 2.5f, 0.2f, 0xffffff}};

struct prop {
    oro_point foot;
    float ahead, column;
    float height, radius;
    float sunlight; /* the share of the sun that the land lets reach it */
    float turn;     /* its direction, less that of the view, in turns */
    int32_t form;
    uint32_t seed;
    rgb albedo;
};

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
        const uint32_t seed = (uint32_t)oro_hash(0, i);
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

/* A place on a prop's silhouette. */
typedef struct {
    bool is_solid;
    float right, up; /* of its normal; the rest points at the eye */
    float openness;  /* 1, or less deep among leaves */
    rgb albedo;
} facet;

static facet trunk_at(float across, float half_width)
{
    static const rgb bark = {0.12f, 0.085f, 0.06f};
    return (facet){fabsf(across) < half_width, across / half_width, 0, 0.6f, bark};
}

/* In each of these `across` is in -1..1, and `up` is 0 at the foot and 1 at the top. */
static facet conifer_at(const prop *p, float across, float up)
{
    const float crown = 0.14f, tiers = 9;
    const float needles = noise_at(p->seed, across * 14, (up + 0.1f * fabsf(across)) * 90);
    const float boughs = noise_at(p->seed + 1, across * 3, up * 14);
    const float phase = (up + 0.09f * fabsf(across)) * tiers + 0.9f * boughs;
    const float tier = phase - oro_floorf(phase);
    const float half_width = (1 - up) * (1.02f - 0.42f * tier + 0.35f * needles) + 0.01f;
    if (up + 0.09f * fabsf(across) + 0.04f * needles < crown || fabsf(across) > half_width)
        return trunk_at(across, 0.075f * (1 - up) + 1e-6f);
    return (facet){true, 0.85f * across / half_width, 0.35f + 0.5f * needles,
                   oro_clampf(0.9f - 0.45f * tier + 0.6f * needles + 0.2f * up, 0.2f, 1.2f),
                   p->albedo};
}

/* A lumpy ball whose middle is at the height `center`. */
static facet foliage_at(const prop *p, float across, float up, float center)
{
    const float rise = (up - center) / (1 - center);
    const float lumps = noise_at(p->seed, across * 2.6f, rise * 2.6f);
    const float leaves =
        noise_at(p->seed + 1, across * 8, rise * 8) + noise_at(p->seed + 2, across * 24, rise * 24);
    const float inside = 0.68f + 0.5f * lumps + 0.2f * leaves - across * across - rise * rise;
    if (inside < 0)
        return trunk_at(across, up < center ? 0.075f - 0.05f * up : 1e-6f);
    return (facet){true, 0.8f * across + 0.3f * leaves, 0.7f * rise + 0.5f * lumps + 0.2f,
                   oro_clampf(0.75f + 0.5f * lumps + 0.45f * leaves + 0.25f * rise, 0.2f, 1.2f),
                   p->albedo};
}

/* The overlap of a few half planes, each of which leans its face its own way. */
static facet rock_at(const prop *p, float across, float up)
{
    enum { FACES = 7 };
    facet face = {true, 0, 0.3f, 1, p->albedo};
    float farthest = 0.4f;
    for (int32_t k = 0; k < FACES; k++) {
        const uint32_t bits = oro_hash32(p->seed, (uint32_t)k, 0);
        const float turns = ((float)k - 1.5f + oro_unitf(bits)) / (2 * FACES - 4);
        const float right = oro_cos_turnsf(turns), rise = oro_sin_turnsf(turns);
        const float out = (across * right + up * rise) / (0.65f + 0.3f * oro_unitf(bits << 12));
        if (out > farthest) {
            farthest = out;
            face = (facet){out < 1, 0.75f * right, 0.75f * rise + 0.1f, 1, p->albedo};
        }
    }
    const float grit =
        noise_at(p->seed, across * 4, up * 4) + noise_at(p->seed, across * 19, up * 19);
    face.openness = oro_clampf(0.65f + 0.6f * up, 0.4f, 1) + 0.25f * grit;
    return face;
}

/* A gable end and a long side, as wide as the house's turn shows them. */
static facet house_at(const prop *p, float across, float up)
{
    static const rgb tiles = {0.30f, 0.10f, 0.06f}, glass = {0.03f, 0.04f, 0.05f};
    const float eaves = 0.55f;
    const float sine = oro_sin_turnsf(p->turn), cosine = oro_cos_turnsf(p->turn);
    const float hand = sine * cosine > 0 ? 1 : -1, x = across * hand;
    const float gable = 0.55f * fabsf(cosine) + 1e-6f, side = 0.8f * fabsf(sine) + 1e-6f;
    const float roof = oro_maxf(up - eaves, 0) / (1 - eaves);
    const float corner = gable - side - gable * roof, end = gable + side - gable * roof;
    const bool on_gable = x<corner, is_solid = x> - gable - side + gable * roof && x < end;
    const float along = on_gable ? (corner - x) / gable : 1.5f * (x - corner) / side;
    const bool is_window =
        up > 0.2f && up < 0.4f && fabsf(along - oro_floorf(along) - 0.5f) < 0.15f;
    const float right = hand * (on_gable ? -fabsf(sine) : fabsf(cosine));
    if (!on_gable && roof > 0)
        return (facet){is_solid, 0.7f * right, 0.7f, 1, tiles};
    return (facet){is_solid, right, 0, 1, is_window ? glass : p->albedo};
}

static facet facet_at(const prop *p, float across, float up)
{
    switch (p->form) {
    case CONIFER:
        return conifer_at(p, across, up);
    case BROADLEAF:
        return foliage_at(p, across, up, 0.58f);
    case BUSH:
        return foliage_at(p, across, up, 0.25f);
    case ROCK:
        return rock_at(p, across, up);
    case HOUSE:
        return house_at(p, across, up);
    default:
        return (facet){true, 0.9f * across, 0, 1, p->albedo};
    }
}

static rgb lit_facet(const viewer *v, const prop *p, facet face)
{
    const lighting *l = &v->light;
    const float sun_right = (float)(l->south * v->ahead_x - l->east * v->ahead_y);
    const float sun_ahead = (float)(l->east * v->ahead_x + l->south * v->ahead_y);
    const float back = sqrtf(oro_maxf(1 - face.right * face.right - face.up * face.up, 0));
    const float facing = face.right * sun_right + face.up * l->up - back * sun_ahead;
    const float direct = oro_maxf(0.15f + 0.7f * facing, 0) * p->sunlight;
    const rgb light = add_rgb(scale_rgb(v->sun, direct), scale_rgb(v->sky, 0.9f + 0.3f * face.up));
    return scale_rgb(multiply_rgb(face.albedo, light), face.openness);
}

static void draw_prop(const viewer *v, const slice *cut, const prop *p)
{
    const float pixels_a_cell = v->focal / p->ahead;
    const float across = ((float)cut->column - p->column) / (p->radius * pixels_a_cell);
    if (fabsf(across) >= 1)
        return;
    const float foot = row_of_height(v, p->ahead, (float)p->foot.z);
    const float rows = p->height * pixels_a_cell, count = (float)cut->count;
    /* It goes on below its foot, so that it does not hang in the air on a slope. */
    const float bottom = foot - 0.6f * p->radius * pixels_a_cell;
    const int32_t first = (int32_t)oro_clampf((bottom - cut->first) * SAMPLES_A_ROW + 1, 0, count);
    const int32_t end =
        (int32_t)oro_clampf((foot + rows - cut->first) * SAMPLES_A_ROW + 1, 0, count);
    for (int32_t k = first; k < end; k++) {
        if (cut->fragments[k].ahead <= p->ahead)
            continue;
        const facet face = facet_at(p, across, (row_of_sample(cut, k) - foot) / rows);
        if (face.is_solid)
            cut->fragments[k] = (fragment){.ahead = p->ahead, .color = lit_facet(v, p, face)};
    }
}

void draw_props(const viewer *v, const slice *cut)
{
    const int32_t strip = (int32_t)cut->column / STRIP_COLUMNS;
    for (int64_t k = v->prop_starts[strip]; k < v->prop_starts[strip + 1]; k++)
        draw_prop(v, cut, &v->props[v->prop_numbers[k]]);
}
