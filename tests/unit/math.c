/* orograph/math.h against libm, and the statistics of its hashes and of kit/fbm.h. */
#include "suite.h"
#include <orograph/kit/fbm.h>

#include <float.h>

enum { TRIALS = 20000 };

static double between(double low, double high, int64_t trial)
{
    return low + (high - low) * oro_unit(oro_hash(1, trial));
}

/* The greatest relative error over low..high, in epsilons. */
static double error(double (*ours)(double), double (*libm)(double), double low, double high)
{
    double worst = 0;
    for (int32_t i = 0; i < TRIALS; i++) {
        const double x = between(low, high, i);
        worst = oro_max(fabs(ours(x) / libm(x) - 1), worst);
        CU_ASSERT_FALSE(isnan(worst));
    }
    return worst / DBL_EPSILON;
}

static double errorf(float (*ours)(float), double (*libm)(double), double low, double high)
{
    double worst = 0;
    for (int32_t i = 0; i < TRIALS; i++) {
        const float x = (float)between(low, high, i);
        worst = oro_max(fabs(ours(x) / libm(x) - 1), worst);
        CU_ASSERT_FALSE(isnan(worst));
    }
    return worst / FLT_EPSILON;
}

#define ASSERT_ACCURATE(name, low, high)                                                           \
    CU_ASSERT(error(oro_##name, name, low, high) < 3 && errorf(oro_##name##f, name, low, high) < 3)

static void trigonometry_is_accurate(void)
{
    ASSERT_ACCURATE(sin, -1e-3, 1e-3);
    ASSERT_ACCURATE(sin, -100, 100);
    ASSERT_ACCURATE(cos, -100, 100);
    ASSERT_ACCURATE(tan, -10, 10);
    ASSERT_ACCURATE(atan, -3, 3);
    ASSERT_ACCURATE(atan, -1e4, 1e4);
    ASSERT_ACCURATE(asin, -1, 1);
    ASSERT_ACCURATE(acos, -1, 1);
    CU_ASSERT(error(oro_sin, sin, -1e7, 1e7) < 3);
    CU_ASSERT(fabs(oro_sin(1e300)) <= 1 && fabsf(oro_cosf(3e38f)) <= 1);
}

static void turns_are_exact_at_quarters(void)
{
    const float sines[] = {0, 1, 0, -1};
    for (int32_t i = -8; i <= 8; i++) {
        CU_ASSERT(oro_sin_turns(1e12 + i * 0.25) == sines[i & 3]);
        CU_ASSERT(oro_cos_turnsf((float)i * 0.25f) == sines[(i + 1) & 3]);
    }
    for (int32_t i = 0; i < TRIALS; i++) {
        const float turns = (float)between(-2, 2, i);
        CU_ASSERT(fabs(oro_cos_turns(turns) - cos(2 * ORO_PI * turns)) < 3e-15);
        CU_ASSERT(fabs(oro_sin_turnsf(turns) - sin(2 * ORO_PI * turns)) < 2e-7);
    }
}

static void atan2_knows_every_quadrant(void)
{
    const double values[] = {0, 1e-20, 0.25, 1, 3, 1e20, INFINITY, -1e-20, -1, -3, -INFINITY};
    for (int32_t i = 0; i < 11 * 11; i++) {
        const double x = values[i % 11], y = values[i / 11];
        CU_ASSERT(fabs(oro_atan2(y, x) - atan2(y, x)) < 1e-15);
        CU_ASSERT(fabs(oro_atan2f((float)y, (float)x) - atan2(y, x)) < 4e-7);
    }
    CU_ASSERT(isnan(oro_atan2(NAN, 1)) && isnan(oro_atan2(1, NAN)) && isnan(oro_asinf(1.5f)));
}

static void powers_and_logarithms_are_accurate(void)
{
    ASSERT_ACCURATE(exp, -87, 88);
    ASSERT_ACCURATE(exp2, -126, 127);
    ASSERT_ACCURATE(log, 0, 3);
    ASSERT_ACCURATE(log, 0, 1e-39);
    ASSERT_ACCURATE(log2, 0, 3);
    ASSERT_ACCURATE(log2, 1, 3e38);
    CU_ASSERT(error(oro_exp, exp, -708, 709.7) < 3 && error(oro_log, log, 0, 1e-310) < 3);
    for (int32_t i = 0; i < TRIALS; i++) {
        const float x = (float)between(0, 100, i), y = (float)between(-4, 4, i + TRIALS);
        const double want = pow((double)x, (double)y), allowed = 4 + 2 * fabs(log2(want));
        CU_ASSERT(fabs(oro_pow(x, y) / want - 1) < allowed * DBL_EPSILON);
        CU_ASSERT(fabs(oro_powf(x, y) / want - 1) < allowed * FLT_EPSILON);
    }
}

static void powers_have_their_special_cases(void)
{
    for (int32_t n = -1074; n < 1024; n++)
        CU_ASSERT(oro_exp2(n) == ldexp(1, n) && oro_log2(ldexp(1, n)) == n);
    CU_ASSERT(oro_exp(-1e9) == 0 && oro_expf(-INFINITY) == 0 && isinf(oro_expf(89)));
    CU_ASSERT(oro_log(0) == -INFINITY && isnan(oro_logf(-1)) && isinf(oro_log(INFINITY)));
    CU_ASSERT(oro_pow(0, 0) == 1 && oro_powf(0, 0.5f) == 0 && isinf(oro_pow(0, -1)));
    CU_ASSERT(oro_pow(-2, 3) == -8 && oro_powf(-2, -2) == 0.25f && isnan(oro_pow(-2, 0.5)));
    CU_ASSERT(oro_powf(0.3f, 1) == 0.3f && isnan(oro_exp(NAN)) && isnan(oro_logf(NAN)));
    CU_ASSERT(oro_powi(10, 15) == 1e15 && oro_powi(-2, -3) == -0.125 && oro_powi(7, 0) == 1);
}

static void rounding_has_the_bits_of_libm(void)
{
    for (int32_t i = 0; i < TRIALS; i++) {
        const double x = i < 41 ? (20 - i) * -0.25 : ldexp(between(-1, 1, i), i % 70 - 4);
        const float narrow = (float)x;
        CU_ASSERT(oro_bits(oro_floor(x)) == oro_bits(floor(x)));
        CU_ASSERT(oro_bits(oro_round(x)) == oro_bits(rint(x)));
        CU_ASSERT(oro_bitsf(oro_floorf(narrow)) == oro_bitsf(floorf(narrow)));
        CU_ASSERT(oro_bitsf(oro_roundf(narrow)) == oro_bitsf(rintf(narrow)));
    }
    CU_ASSERT(oro_low_bits(-1) == UINT32_MAX && oro_low_bits(0x1p40 + 5) == 5);
}

static void blends_are_exact_at_their_ends(void)
{
    CU_ASSERT(oro_mixf(1e9f, 0.1f, 1) == 0.1f && oro_mix(0.1, 1e20, 0) == 0.1);
    CU_ASSERT(oro_smoothstep(4, 2, 3) == 0.5 && oro_smoothstep(4, 2, 1) == 1);
    CU_ASSERT(oro_smoothstepf(2, 2, 1) == 0 && oro_smoothstepf(2, 2, 2) == 1);
}

static void neighboring_hashes_differ_in_half_their_bits(void)
{
    for (int32_t bit = 0; bit < 32; bit++) {
        double flips[3] = {0};
        for (uint32_t i = 0; i < TRIALS; i++) {
            const uint32_t x = i % 128, y = i / 128, here = oro_hash32(7, x, y);
            flips[0] += (here ^ oro_hash32(7, x + 1, y)) >> bit & 1;
            flips[1] += (here ^ oro_hash32(7, x, y + 1)) >> bit & 1;
            flips[2] += (double)((oro_hash2(7, x, y) ^ oro_hash2(8, x, y)) >> 2 * bit & 1);
        }
        for (int32_t k = 0; k < 3; k++)
            CU_ASSERT(fabs(flips[k] / TRIALS - 0.5) < 0.02);
    }
}

static void noise_is_smooth_and_bounded_far_away(void)
{
    double sum = 0, squares = 0;
    for (int32_t i = 0; i < TRIALS; i++) {
        const double x = between(-1e10, 1e10, i), y = between(-1e10, 1e10, i + TRIALS);
        const double value = noise_at(3, x, y);
        CU_ASSERT(fabs(value) <= 1 && fabs(noise_at(3, x + 0.01, y + 0.01) - value) < 0.04);
        sum += value;
        squares += value * value;
    }
    CU_ASSERT(fabs(sum / TRIALS) < 0.01 && fabs(sqrt(squares / TRIALS) - 0.28) < 0.01);
}

static void a_row_of_octaves_equals_its_points(void)
{
    const fbm noise = {.seed = 5, .wavelength = 90, .octaves = 4, .gain = 0.5f};
    const oro_grid grid = {.width = 600, .height = 2, .spacing = 0.7, .origin_x = -55};
    float row[600];
    fbm_row(&noise, &grid, -9, 1, 600, row);
    for (int32_t i = 0; i < 600; i++) {
        float alone;
        fbm_row(&noise, &grid, i - 9, 1, 1, &alone);
        CU_ASSERT(row[i] == alone);
    }
}

SUITE(TEST(trigonometry_is_accurate), TEST(turns_are_exact_at_quarters),
      TEST(atan2_knows_every_quadrant), TEST(powers_and_logarithms_are_accurate),
      TEST(powers_have_their_special_cases), TEST(rounding_has_the_bits_of_libm),
      TEST(blends_are_exact_at_their_ends), TEST(neighboring_hashes_differ_in_half_their_bits),
      TEST(noise_is_smooth_and_bounded_far_away), TEST(a_row_of_octaves_equals_its_points))
