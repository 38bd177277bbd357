/* The lines and columns of tags and attributes, which libxml2 does not tell. */
#ifndef BASE_POSITION_H
#define BASE_POSITION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Goes through a text that is well-formed as far as it is asked to go. */
typedef struct {
    const char *at;
    int32_t line, column; /* from 1, in characters */
} text_cursor;

/* Moves to the "<" of the next start tag. */
void seek_start_tag(text_cursor *cursor);

/* From that "<", or from the last attribute, moves to the next that has no prefix and declares no
 * namespace. */
void seek_attribute(text_cursor *cursor);

#endif
