#include "files/esri/words.h"

#include <orograph/kit/text.h>
#include <string.h>

#include "common/source.h"

enum { END = -1, END_OF_DOS_FILE = 0x1a, MOST_SHOWN = 24 };

/* A grid is ASCII, so a character that is cut in two spoils nothing but a wrong word. */
static void refill(words *w)
{
    char *bytes = w->encoded ? w->encoded : w->buffer;
    const int64_t count = oro_read_bytes(w->node, w->source->stream, w->offset, bytes, WORD_BUFFER);
    w->offset += count;
    w->at = 0;
    w->filled = w->encoded ? (int32_t)text_decode_all(w->encoding, bytes,
                                                      (size_t)count & ~(size_t)1, w->buffer)
                           : (int32_t)count;
}

static inline int32_t next_character(words *w)
{
    if (w->at == w->filled)
        refill(w);
    return w->at < w->filled ? (uint8_t)w->buffer[w->at++] : END;
}

static inline bool separates(int32_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == ';' || c == END_OF_DOS_FILE;
}

static void pass_separator(words *w, int32_t c)
{
    w->next_line += c == '\r' || (c == '\n' && w->last != '\r');
    w->last = c;
}

void next_word(words *w)
{
    int32_t c = next_character(w), length = 0;
    for (; separates(c); c = next_character(w))
        pass_separator(w, c);
    w->line = w->next_line;
    for (; c != END && !separates(c); c = next_character(w)) {
        if (length == LONGEST_WORD)
            oro_fail(w->node,
                     "\"%s\", line %" PRId64
                     ": a value has over %d characters; separate values with spaces",
                     w->source->path, w->line, LONGEST_WORD);
        w->text[length++] = (char)c;
    }
    w->last = 0;
    pass_separator(w, c);
    /* A comma that has a space after it separates too. */
    w->length = length - (length > 1 && w->text[length - 1] == ',');
    w->text[w->length] = '\0';
}

words *open_words(oro_node *node, const oro_source *source)
{
    char start[4];
    const int64_t count = oro_read_bytes(node, source->stream, 0, start, sizeof start);
    words *w = oro_scratch(node, 1, sizeof *w);
    *w = (words){node, source, .encoding = text_encoding(start, (size_t)count),
                 .buffer = oro_scratch(node, (int64_t)text_room(WORD_BUFFER), 1), .next_line = 1};
    if (strcmp(w->encoding, "UTF-8") != 0)
        w->encoded = oro_scratch(node, WORD_BUFFER, 1);
    refill(w);
    w->at = (int32_t)text_mark_length(w->buffer, (size_t)w->filled);
    next_word(w);
    return w;
}

bool word_is(const words *w, const char *lower)
{
    int32_t i = 0;
    for (; i < w->length && lower[i]; i++)
        if ((w->text[i] >= 'A' && w->text[i] <= 'Z' ? w->text[i] - 'A' + 'a' : w->text[i]) !=
            lower[i])
            return false;
    return i == w->length && !lower[i];
}

const char *shown_word(const words *w)
{
    char *shown =
        oro_format(w->node, "%.*s%s", MOST_SHOWN, w->text, w->length > MOST_SHOWN ? "..." : "");
    for (char *c = shown; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return shown;
}
