/* Where wind, avalanches and sun add to the snow or take from it, over some hundred meters. */
#include "common/speckle.h"
#include "ground/runoff.h"
#include "ground/snow/snow.h"

#define GULLY_SIDE 0.3f /* the slope by which a gully's sides exceed the wall that it is in */
#define SUN_HEIGHT 0.7f /* the sine of the sun's height at noon, in spring */

static patch slide_snow(const snow *s, oro_node *node, patch slopes, patch middle, patch sources,
                        patch lattice)
{
    const patch shed = patch_like(node, slopes);
    for (int32_t y = 0; y < shed.rect.height; y++) {
        const float *slope = patch_row(&slopes, y);
        float *restrict row = patch_row(&shed, y);
        for (int32_t x = 0; x < shed.rect.width; x++)
            row[x] = ramp(0, 1, looseness(s, slope[x]));
    }
    const patch slid = patch_like(node, lattice);
    run_off(node, middle, patch_filter(node, shed, sources), AVALANCHE_RUN, slid);
    return slid;
}

/* The rise across the slope, to a sample on either side: above 0 in a gully, and 0 on a ledge. */
ORO_INLINE float trough_at(const float *z, int64_t down, gradient g)
{
    const float xx = (z[-1] - z[0]) + (z[1] - z[0]), yy = (z[-down] - z[0]) + (z[down] - z[0]),
                xy = ((z[down + 1] - z[down - 1]) - (z[1 - down] - z[-1 - down])) / 2;
    const float scale = 1 / (g.east * g.east + g.south * g.south + 0.01f);
    return xx * (g.south * g.south * scale) - xy * (g.east * g.south * scale) +
           yy * (g.east * g.east * scale);
}

/* `slid` is what avalanches bring, against the fall. `slopes` is the mean of the slopes around each
 * cell, in which the two sides of a ridge or a ravine do not cancel as their gradients do. */
static setting find_setting(const snow *self, oro_node *node, patch fine, patch wide, patch slid,
                            patch slopes)
{
    const snow s = *self;
    const patch middle = patch_part(wide, slid.rect),
                rimmed = patch_part(wide, oro_rect_grown(slid.rect, 1, 1));
    const patch broad = patch_part(
        patch_filter(node, patch_filter(node, wide, patch_around(rimmed, s.broad, 0)), rimmed),
        slid.rect);
    const patch gusts =
        patch_noise(node, (fbm){oro_hash(node->seed, SEED_GUSTS), 400, 3, 0.75f}, slid);
    const setting land = {slid, patch_like(node, slid), patch_like(node, slid), fine};
    /* The depth of a hollow that gathers clearly more; deeper on a lattice that sees wider ones. */
    const float per_hollow = (float)(1 / (0.11 * s.broad)), per_cell = (float)(1 / s.middle);
    for (int32_t y = 0; y < slid.rect.height; y++) {
        const float *z = patch_row(&middle, y), *around = patch_row(&broad, y),
                    *gust = patch_row(&gusts, y), *slope = patch_row(&slopes, y);
        float *gain = patch_row(&land.gain, y), *wall = patch_row(&land.wall, y),
              *lowering = patch_row(&land.lowering, y);
        const uint32_t place = speckle_row(&slid, y, (uint32_t)oro_hash(node->seed, SEED_CHUTES));
        INDEPENDENT
        for (int32_t x = 0; x < slid.rect.width; x++) {
            const gradient near = gradient_at(z + x, middle.view.stride, per_cell),
                           far = gradient_at(around + x, broad.view.stride, per_cell);
            const float steep = ramp(0.3f, 0.8f, gradient_length(far));
            const gradient g = {near.east + 0.8f * steep * (far.east - near.east),
                                near.south + 0.8f * steep * (far.south - near.south)};
            /* A ledge counts as steep as its wall, but a cliff in gentle land is still a cliff. */
            const float whole = gradient_length(g), steepest = oro_maxf(slope[x], whole);
            /* A gully holds snow in its bed, and not on its sides, which are steeper than the wall.
             */
            const float trough =
                            saturated(7 * per_cell * trough_at(z + x, middle.view.stride, far)),
                        in_bed = ramp(GULLY_SIDE, 0, slope[x] - gradient_length(far)),
                        gully = oro_minf(trough, trough * in_bed);
            const float hollow = saturated((around[x] - z[x]) * per_hollow) * (1 - 0.7f * steep) +
                                 0.7f * steep * gully;
            const float chute = 0.2f * streak_at(place + (uint32_t)x * SPECKLE_EAST, far);
            const float lee = saturated(-2.5f * along(g, s.downwind));
            const float sunlight =
                (SUN_HEIGHT - sqrtf(1 - SUN_HEIGHT * SUN_HEIGHT) * along(g, s.sunward)) /
                sqrtf(1 + whole * whole);
            const float cone =
                2.5f * saturated(gain[x]) * ramp(1, -0.3f, 1.5f * looseness(&s, steepest));
            gain[x] = cone + at_least(1 + 0.3f * hollow +
                                          s.wind * (0.3f * hollow + 0.3f * lee + 0.2f * gust[x]),
                                      0);
            wall[x] = at_most(frayed(looseness(&s, steepest) - 0.45f * steep * gully, -chute), 3);
            const float peak =
                s.hidden * oro_clampf(HIDDEN_RELIEF * (z[x] - around[x]), -1e9f, HIDDEN_PEAK);
            lowering[x] = peak + SUN_LIFT * s.melt * (SUN_HEIGHT - sunlight) + 50 * gust[x] +
                          110 * steep * chute;
        }
    }
    return land;
}

setting survey_setting(const snow *s, oro_node *node, patch ground, patch block)
{
    const patch lattice = patch_around(block, s->middle, 0);
    const patch sources = patch_around(block, s->middle, AVALANCHE_RUN + RUNOFF_RIM - 1);
    const patch fine = patch_filter(node, ground, patch_around(sources, s->fine, 1));
    const patch middle = s->middle == s->fine
                             ? fine
                             : patch_filter(node, ground, patch_around(block, s->middle, COMPARED));
    const patch slopes = patch_slope(node, fine);
    const patch spread = patch_filter(node, slopes, patch_around(lattice, s->middle, 0));
    return find_setting(s, node, fine, middle,
                        slide_snow(s, node, slopes, middle, sources, lattice),
                        patch_filter(node, spread, lattice));
}
