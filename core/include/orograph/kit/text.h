/* Bytes to text, and text to XML. */
#ifndef OROGRAPH_KIT_TEXT_H
#define OROGRAPH_KIT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* "UTF-16LE" or "UTF-16BE" by a byte-order mark or a first ASCII character, and else "UTF-8". */
const char *text_encoding(const void *bytes, size_t count);

/* The most that so many bytes can become, with a terminator. */
static inline size_t text_room(size_t count)
{
    return 3 * count + 1;
}

/* Appends bytes as UTF-8 to the *length at `into`. Returns how many were in that encoding, or -1 if
 * the system cannot convert it. */
int64_t text_decode(const char *encoding, const void *bytes, size_t count, char *into,
                    size_t *length);

/* Decodes all of them, with U+FFFD for each byte that is not in the encoding. Returns the length.
 */
size_t text_decode_all(const char *encoding, const void *bytes, size_t count, char *into);

/* Drops a byte-order mark, makes every line end in LF, and terminates. Returns the new length. */
size_t text_tidy(char *text, size_t length);

/* Bits for xml_escape. */
enum { XML_BY_NUMBER = 1 /* &#60; for &lt; */, XML_WITH_QUOTES = 2 /* for an attribute */ };

static inline size_t xml_room(size_t length)
{
    return 5 * length + 1;
}

/* Makes a string safe in XML or HTML, and returns `into`, which has xml_room. */
char *xml_escape(char *into, const char *text, uint32_t how);

#endif
