/* What lines' attributes mean: their class, and OpenStreetMap's tags. */
#ifndef VECTOR_STREETS_H
#define VECTOR_STREETS_H

#include <orograph/plugin.h>

typedef struct {
    const char *name; /* a list, as `only` is */
    double width;
} line_class;

/* Lists have commas between their values. */
typedef struct {
    const char *by, *only, *except;
    oro_children class;
} line_choice;

/* A copy of the lines that are chosen, whose points, widths and flags may be written to. */
oro_paths *choose_lines(oro_node *node, const char *file, const line_choice *choice,
                        const oro_paths *all);

/* Fills in the widths that are NaN: by the line's class, or else with `width`, or else, if that is
 * NaN too, with what is usual for its kind. A polygon that has a width is a road, and no outline.
 */
void fill_widths(oro_node *node, const line_choice *choice, double width, oro_paths *paths);

/* Turns `bridge`, `tunnel` and `layer` into numbers, where they are text. */
void read_tags(oro_node *node, oro_paths *paths);

#endif
