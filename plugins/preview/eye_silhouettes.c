/* Draws each prop as a silhouette that faces the eye, shaded as if it were round. */
#include "eye_props.h"
#include <orograph/kit/noise.h>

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

/* Fronds or blades that arch away from one place, at the height `center`, and taper. */
static facet fronds_at(const prop *p, float across, float up, float center, float droop)
{
    const float rise = (up - center) / (1 - center) + droop * across * across;
    const float reach = sqrtf(across * across + rise * rise) + 1e-6f;
    const float blade = noise_at(p->seed, 5 * across / reach, 5 * rise / reach) +
                        0.3f * noise_at(p->seed + 1, across * 30, rise * 30);
    if (reach > 1 || rise < -0.35f * reach || blade < 0.5f * reach - 0.3f)
        return trunk_at(across, up < center ? 0.055f : 1e-6f);
    return (facet){true, 0.6f * across, 0.5f + blade, 0.5f + 0.6f * reach, p->albedo};
}

/* A ribbed column, with an arm on either side. */
static facet cactus_at(const prop *p, float across, float up)
{
    const float side = fabsf(across), girth = 0.22f;
    const float elbow = 0.3f + 0.25f * oro_unitf(across > 0 ? p->seed << 8 : p->seed << 16);
    const bool is_arm = side > girth;
    const float out = is_arm ? (side - 0.7f) / girth : side / girth;
    const float top = (is_arm ? elbow + 0.3f : 1) - 0.04f * out * out;
    const bool is_upright = fabsf(out) < 1 && up < top && (!is_arm || up > elbow);
    const bool is_joint = side < 0.8f && fabsf(up - elbow) < 0.04f;
    return (facet){is_upright || is_joint, is_upright ? 0.9f * (across > 0 ? out : -out) : 0, 0,
                   0.85f + 0.15f * oro_cos_turnsf(3 * out), p->albedo};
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
    case UMBRELLA:
        return foliage_at(p, across, up, 0.82f);
    case PALM:
        return fronds_at(p, across, up, 0.8f, 0.7f);
    case CACTUS:
        return cactus_at(p, across, up);
    case TUFT:
        return fronds_at(p, across, up, -0.1f, 0.2f);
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
