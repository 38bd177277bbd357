#include "base/position.h"

#include "base/text.h"

static const char blanks[] = " \t\r\n";

static void advance(text_cursor *cursor, size_t count)
{
    for (; count > 0 && *cursor->at; count--) {
        const char byte = *cursor->at++;
        cursor->line += byte == '\n';
        cursor->column = byte == '\n' ? 1 : cursor->column + ((byte & 0xc0) != 0x80);
    }
}

static void pass(text_cursor *cursor, const char *end)
{
    while (*cursor->at && !starts_with(cursor->at, end))
        advance(cursor, 1);
    advance(cursor, strlen(end));
}

void seek_start_tag(text_cursor *cursor)
{
    for (;;) {
        advance(cursor, strcspn(cursor->at, "<"));
        const char *end = starts_with(cursor->at, "<!--")  ? "-->"
                          : starts_with(cursor->at, "<![") ? "]]>"
                          : starts_with(cursor->at, "<?")  ? "?>"
                          : starts_with(cursor->at, "</")  ? ">"
                                                           : NULL;
        if (!end)
            return;
        advance(cursor, *end == '-' ? strlen("<!--") : strlen("<?"));
        pass(cursor, end);
    }
}

static bool is_own_attribute(const char *name)
{
    const size_t length = strcspn(name, " \t\r\n=");
    return !memchr(name, ':', length) && (length != strlen("xmlns") || !starts_with(name, "xmlns"));
}

void seek_attribute(text_cursor *cursor)
{
    do {
        if (*cursor->at == '<') {
            advance(cursor, strcspn(cursor->at, blanks));
        } else {
            advance(cursor, strcspn(cursor->at, "\"'"));
            const char quote[] = {*cursor->at, '\0'};
            advance(cursor, 1);
            pass(cursor, quote);
        }
        advance(cursor, strspn(cursor->at, blanks));
    } while (!is_own_attribute(cursor->at));
}
