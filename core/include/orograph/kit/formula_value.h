/* What each step of a formula computes. Where `op` is a constant, loops over this vectorize. */
#ifndef OROGRAPH_KIT_FORMULA_VALUE_H
#define OROGRAPH_KIT_FORMULA_VALUE_H

#include <orograph/kit/formula.h>

#include <orograph/math.h>
#include <stdbool.h>

/* Such exponents are worked out by multiplying, so that 2 ^ 10 and 10 ^ 3 are exact. */
static inline bool formula_is_small_whole(double exponent)
{
    return fabs(exponent) <= 64 && exponent == oro_floor(exponent);
}

ORO_INLINE double formula_round(double value)
{
    const double size = fabs(value), whole = oro_floor(size);
    return copysign(size - whole >= 0.5 ? whole + 1 : whole, value);
}

ORO_INLINE double formula_degrees(double radians)
{
    return radians / ORO_PI * 180;
}

/* Arguments beyond the step's arity are ignored. */
ORO_INLINE double formula_value(formula_op op, double a, double b, double c)
{
    switch (op) {
    case FORMULA_NEGATE:
        return -a;
    case FORMULA_NOT:
        return a == 0 ? 1.0 : 0.0;
    case FORMULA_ABS:
        return fabs(a);
    case FORMULA_SQRT:
        return sqrt(a);
    case FORMULA_EXP:
        return oro_exp(a);
    case FORMULA_LOG:
        return oro_log(a);
    case FORMULA_FLOOR:
        return oro_floor(a);
    case FORMULA_CEIL:
        return -oro_floor(-a);
    case FORMULA_ROUND:
        return formula_round(a);
    case FORMULA_SIN:
        return oro_sin_turns(a / 360);
    case FORMULA_COS:
        return oro_cos_turns(a / 360);
    case FORMULA_TAN:
        return oro_sin_turns(a / 360) / oro_cos_turns(a / 360);
    case FORMULA_ASIN:
        return formula_degrees(oro_asin(a));
    case FORMULA_ACOS:
        return formula_degrees(oro_acos(a));
    case FORMULA_ATAN:
        return formula_degrees(oro_atan(a));
    case FORMULA_ADD:
        return a + b;
    case FORMULA_SUBTRACT:
        return a - b;
    case FORMULA_MULTIPLY:
        return a * b;
    case FORMULA_DIVIDE:
        return a / b;
    case FORMULA_MODULO:
        return a - b * oro_floor(a / b);
    case FORMULA_POWER:
        return oro_pow(a, b);
    case FORMULA_EQUAL:
        return a == b ? 1.0 : 0.0;
    case FORMULA_NOT_EQUAL:
        return a != b ? 1.0 : 0.0;
    case FORMULA_LESS:
        return a < b ? 1.0 : 0.0;
    case FORMULA_LESS_EQUAL:
        return a <= b ? 1.0 : 0.0;
    case FORMULA_GREATER:
        return a > b ? 1.0 : 0.0;
    case FORMULA_GREATER_EQUAL:
        return a >= b ? 1.0 : 0.0;
    case FORMULA_AND:
        return a != 0 && b != 0 ? 1.0 : 0.0;
    case FORMULA_OR:
        return a != 0 || b != 0 ? 1.0 : 0.0;
    case FORMULA_MIN:
        return oro_min(a, b);
    case FORMULA_MAX:
        return oro_max(a, b);
    case FORMULA_ATAN2:
        return formula_degrees(oro_atan2(a, b));
    case FORMULA_HYPOT:
        return sqrt(a * a + b * b);
    case FORMULA_IF:
        return a != 0 ? b : c;
    case FORMULA_CLAMP:
        return oro_clamp(a, b, c);
    case FORMULA_MIX:
        return oro_mix(a, b, c);
    case FORMULA_SMOOTHSTEP:
        return oro_smoothstep(a, b, c);
    default:
        return (double)NAN;
    }
}

#endif
