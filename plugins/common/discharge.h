/* The size of a river, from the land that it drains. */
#ifndef COMMON_DISCHARGE_H
#define COMMON_DISCHARGE_H

#include <math.h>
#include <orograph/plugin.h>

/* The field of a river's points that holds its mean flow, in m³/s. */
#define DISCHARGE_FIELD "discharge"

#define SQUARE_METERS_A_KM2 1e6
#define USUAL_RAIN 1.0 /* meters a year, which is what 1 means in a `rain` input */
#define RUNOFF 0.4     /* the share of the rain that reaches a river */
#define SECONDS_A_YEAR 31557600.0
#define WIDTH_OF_UNIT_FLOW 25.0 /* meters from bank to bank, at 1 m³/s */

/* `area` is in m², each of which counts as many times as it has the usual rain. */
static inline double discharge_of(double area)
{
    return area * (USUAL_RAIN * RUNOFF / SECONDS_A_YEAR);
}

/* 1 km² fills a brook of 2.8 m, and 10,000 km² a river of 280 m. */
static inline double width_of(double discharge)
{
    return WIDTH_OF_UNIT_FLOW * sqrt(discharge);
}

/* Gives paths their one field. `discharges` has an entry a point, and comes from oro_alloc. */
static inline void set_discharges(oro_node *node, oro_paths *paths, const double *discharges)
{
    oro_field *field = oro_alloc(node, 1, sizeof *field);
    *field = (oro_field){DISCHARGE_FIELD, ORO_FIELD_DOUBLE, 1, discharges};
    paths->fields = field;
    paths->field_count = 1;
}

#endif
