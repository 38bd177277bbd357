/* Whether the commas in a file's numbers mark decimals. In 1,025 one might mark thousands. */
#ifndef COMMON_COMMAS_H
#define COMMON_COMMAS_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef struct {
    bool are_decimal;     /* some comma can be nothing else */
    const char *doubtful; /* the first number whose comma might mark thousands, or NULL */
    int64_t doubtful_line;
} comma_evidence;

/* Takes note of a number that decimal_parse has read. */
void note_comma(oro_node *node, comma_evidence *seen, const char *number, size_t length,
                int64_t line);

/* Fails if nothing has settled a doubt. */
void check_commas(oro_node *node, const char *path, const comma_evidence *seen);

#endif
