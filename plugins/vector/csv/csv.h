#ifndef VECTOR_CSV_H
#define VECTOR_CSV_H

#include "vector/vector.h"

#include <stdbool.h>
#include <string.h>

/* Whether a spreadsheet might run this text. An apostrophe in front keeps it from doing so. */
static inline bool looks_like_formula(const char *text)
{
    text += strspn(text, "' ");
    return *text && strchr("=+-@\t\r", *text);
}

/* What a table's x and y are. */
typedef enum { NO_AXES, WORLD_METERS, DEGREES, MAP_UNITS } axes;

/* The rows below a file's header, without empty ones and comments. */
typedef struct {
    const char *path;
    axes axes;
    int32_t columns;
    int64_t rows;
    char **names;   /* in lower case, without a unit; may be empty */
    double *units;  /* by column: meters in the unit that its heading names, or 0 */
    char **cells;   /* row after row, trimmed */
    int64_t *lines; /* where each row starts in the file, from 1 */
} table;

/* Splits text in place. The header is the first row that names a pair of coordinates, whose
 * columns are then named x and y. */
table split_table(oro_node *node, const char *path, char *text);

/* What a file's numbers reveal about its marks. */
typedef struct {
    bool decimal_point, decimal_comma, groups;
} number_style;

typedef enum { NUMBER, NOT_A_NUMBER, AMBIGUOUS } number_verdict;

void learn_style(number_style *style, const char *cell);
number_verdict parse_number(const number_style *style, const char *cell, double *value);

void load_csv(oro_node *node, oro_source *source);
void write_csv(oro_node *node, const oro_dataset *data, oro_stream *stream);

#endif
