/* Numbers as text, whatever the locale. */
#ifndef FILES_NUMBERS_H
#define FILES_NUMBERS_H

#include <orograph/kit/decimal.h>
#include <orograph/plugin.h>

/* The shortest text that reads back as `value`. It lasts as scratch memory does. */
static inline const char *number_text(oro_node *node, double value)
{
    char *text = oro_scratch(node, ORO_NUMBER_SIZE + 1, 1);
    text[oro_format_number(node, text, value, 0)] = '\0';
    return text;
}

#endif
