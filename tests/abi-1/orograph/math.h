/* Arithmetic that gives the same bits on every machine, in place of libm's, which does not.
 *
 * Everything here is pure, inline and free of branches and tables, so that a loop that calls it
 * vectorizes. It needs the flags of orograph.pc: no fused multiply-add and no fast-math. A name
 * that ends in f works in float. Results are within 4 units in the last place unless a comment
 * says otherwise, and NaN gives NaN. sqrt, fabs and copysign are exact: take them from <math.h>. */
#ifndef OROGRAPH_MATH_H
#define OROGRAPH_MATH_H

#include <orograph/hash.h>
#include <orograph/power.h>
#include <orograph/scalar.h>
#include <orograph/trig.h>

#endif
