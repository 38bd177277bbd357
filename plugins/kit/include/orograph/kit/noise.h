/* Gradient noise at any position, after Perlin, "Improving Noise" (2002).
 *
 * His noise is zero at every lattice point, which shows as straight lines. Here each point also has
 * a height, as in a slice through noise of three dimensions, so that the noise varies about as much
 * on the lattice as off it. It is all inline and pure, and a loop over noise_at vectorizes. */
#ifndef OROGRAPH_KIT_NOISE_H
#define OROGRAPH_KIT_NOISE_H

#include <orograph/math.h>
#include <orograph/plugin.h>

/* The tilted plane that belongs to a lattice point. */
typedef struct {
    float east, south, height;
} noise_plane;

/* The planes at the two ends of a cell's northern or southern side. */
typedef struct {
    noise_plane west, change; /* the eastern plane less the western, both about the western end */
} noise_side;

/* The noise at one place along a side, and its slope to the south. */
typedef struct {
    float height, south;
} noise_cut;

/* How much a cell's two sides count at one place between them. */
typedef struct {
    float fade, upper, lower;
} noise_blend;

/* A random vector of at most unit length, scaled so that the noise cannot pass `peak`. */
ORO_INLINE noise_plane noise_plane_of(uint32_t hash, float peak)
{
    const float depth = 0.3f, scale = peak * 1.3f; /* just under 1 / sqrt(1/2 + depth^2) */
    const float up = (float)(int32_t)(hash << 16 >> 1) * 0x1p-30f - 1;
    const float level = scale * (1 - up * up * (0.5f + 0.5f * (up * up)));
    /* Sine and cosine over half a turn; the lowest bit picks the half. */
    const float t = (float)(int32_t)hash * 0x1p-31f, square = t * t;
    const float cosine = 1 - square * (1.2247f - square * 0.2247f);
    const float sine = t * (1.5704f - square * (0.6419f - square * 0.0715f));
    return (noise_plane){level * oro_from_bitsf(oro_bitsf(cosine) ^ (hash << 31)), level * sine,
                         up * (scale * depth)};
}

ORO_INLINE noise_side noise_side_between(noise_plane w, noise_plane e)
{
    return (noise_side){w, {e.east - w.east, e.south - w.south, e.height - e.east - w.height}};
}

/* The side between two lattice points of one line. */
ORO_INLINE noise_side noise_side_at(uint32_t key, uint32_t west, uint32_t east, uint32_t line,
                                    float peak)
{
    return noise_side_between(noise_plane_of(oro_hash32(key, west, line), peak),
                              noise_plane_of(oro_hash32(key, east, line), peak));
}

/* From 0 to 1, with neither slope nor curvature at either end. */
ORO_INLINE float noise_fade(float t)
{
    return t * t * t * (10 + t * (t * 6 - 15));
}

/* `fade` is noise_fade(dx). */
ORO_INLINE noise_cut noise_cut_at(noise_side side, float dx, float fade)
{
    const float west = side.west.height + side.west.east * dx;
    return (noise_cut){west + (side.change.height + side.change.east * dx) * fade,
                       side.west.south + side.change.south * fade};
}

ORO_INLINE noise_blend noise_blend_at(float dy)
{
    const float fade = noise_fade(dy);
    return (noise_blend){fade, dy * (1 - fade), (dy - 1) * fade};
}

ORO_INLINE float noise_between(noise_cut upper, noise_cut lower, noise_blend blend)
{
    return (upper.height + (lower.height - upper.height) * blend.fade) +
           (upper.south * blend.upper + lower.south * blend.lower);
}

/* A place along one axis of a lattice. */
typedef struct {
    uint32_t cell, next; /* the lattice lines before and after it */
    float fraction;      /* of the way between them */
} noise_place;

ORO_INLINE float noise_within(noise_side north, noise_side south, float dx, float dy)
{
    const float fade = noise_fade(dx);
    return noise_between(noise_cut_at(north, dx, fade), noise_cut_at(south, dx, fade),
                         noise_blend_at(dy));
}

ORO_INLINE float noise_in_cell(uint32_t key, noise_place x, noise_place y, float peak)
{
    return noise_within(noise_side_at(key, x.cell, x.next, y.cell, peak),
                        noise_side_at(key, x.cell, x.next, y.next, peak), x.fraction, y.fraction);
}

ORO_INLINE noise_place noise_place_of(double position)
{
    const double whole = oro_floor(position);
    const uint32_t cell = oro_low_bits(whole);
    return (noise_place){cell, cell + 1, (float)(position - whole)};
}

/* What a seed makes of an octave: the key of its hashes, and a shift of its lattice. */
typedef struct {
    uint32_t key;
    double east, south;
} noise_seeding;

ORO_INLINE noise_seeding noise_seeding_of(uint64_t seed)
{
    const uint64_t bits = oro_scramble(seed + 1);
    return (noise_seeding){(uint32_t)(bits >> 32), (double)(int32_t)(bits & 0xffff) * 0x1p-16,
                           (double)(int32_t)(bits >> 16 & 0xffff) * 0x1p-16};
}

/* One octave at a finite position, in wavelengths. It lies in -1..1, with a mean of 0 and a
 * deviation of 0.28. */
ORO_INLINE float noise_at(uint64_t seed, double x, double y)
{
    const noise_seeding own = noise_seeding_of(seed);
    return noise_in_cell(own.key, noise_place_of(x + own.east), noise_place_of(y + own.south), 1);
}

#endif
