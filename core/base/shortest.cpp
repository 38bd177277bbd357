#include "base/shortest.h"

#include <dragonbox/dragonbox.h>

shortest shortest_of_double(double value)
{
    const auto decimal = jkj::dragonbox::to_decimal(value);
    return {decimal.significand, decimal.exponent};
}

shortest shortest_of_float(float value)
{
    const auto decimal = jkj::dragonbox::to_decimal(value);
    return {decimal.significand, decimal.exponent};
}
