#include "files/esri/words.h"

#include "files/codecs/bytes.h"
#include "files/codecs/source.h"

enum { END = -1, NOT_ASCII = 0xff, END_OF_DOS_FILE = 0x1a, MOST_SHOWN = 24 };

static void refill(words *w)
{
    const int64_t count =
        oro_read_bytes(w->node, w->source->stream, w->offset, w->buffer, WORD_BUFFER);
    w->offset += count;
    w->at = 0;
    w->filled = (int32_t)(count / w->unit);
    if (w->unit == 2)
        for (int64_t i = 0; i < w->filled; i++) {
            const uint16_t code = get16(w->buffer + 2 * i, w->big_endian);
            w->buffer[i] = code < 0x80 ? (uint8_t)code : NOT_ASCII;
        }
}

static inline int32_t next_character(words *w)
{
    if (w->at == w->filled)
        refill(w);
    return w->at < w->filled ? w->buffer[w->at++] : END;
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
    uint8_t mark[3] = {0};
    oro_read_bytes(node, source->stream, 0, mark, sizeof mark);
    words *w = oro_scratch(node, 1, sizeof *w);
    *w = (words){node, source, .unit = 1, .buffer = oro_scratch(node, WORD_BUFFER, 1),
                 .next_line = 1};
    w->big_endian = memcmp(mark, "\xfe\xff", 2) == 0;
    if (w->big_endian || memcmp(mark, "\xff\xfe", 2) == 0)
        w->offset = w->unit = 2;
    else if (memcmp(mark, "\xef\xbb\xbf", 3) == 0)
        w->offset = 3;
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
