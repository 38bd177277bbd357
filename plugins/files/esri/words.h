/* Splits a text file into words, however it was saved: UTF-8 or UTF-16, with any line ends, and
 * with spaces, tabs or semicolons between them. */
#ifndef FILES_WORDS_H
#define FILES_WORDS_H

#include <orograph/plugin.h>
#include <stdbool.h>

enum { WORD_BUFFER = 1 << 16, LONGEST_WORD = 400 };

typedef struct {
    oro_node *node;
    const oro_source *source;
    int64_t offset; /* of the next byte to fetch */
    const char *encoding;
    char *encoded; /* bytes on their way to the buffer; NULL if they are UTF-8 already */
    char *buffer;
    int32_t at, filled; /* within the buffer */
    int32_t last;       /* the character before `at` */
    int64_t next_line;  /* the line that `at` is on */
    int64_t line;       /* of the present word, from 1 */
    int32_t length;     /* of the present word; 0 at the end of the file */
    char text[LONGEST_WORD + 1];
} words;

/* Opens a source at its first word, in scratch memory. */
words *open_words(oro_node *node, const oro_source *source);

void next_word(words *w);

/* Whether the present word is `lower`, in any letter case. */
bool word_is(const words *w, const char *lower);

/* The start of the present word, fit for a message. */
const char *shown_word(const words *w);

#endif
