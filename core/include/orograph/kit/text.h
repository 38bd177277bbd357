/* Bytes to text, by libxml2 and iconv, which a plugin that decodes must link; and text to XML. */
#ifndef OROGRAPH_KIT_TEXT_H
#define OROGRAPH_KIT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The most that so many bytes can become, with a terminator. */
static inline size_t text_room(size_t count)
{
    return 3 * count + 1;
}

/* A whole file as tidy UTF-8, in `into`, which has text_room. It is in the encoding that its
 * byte-order mark names, or else in UTF-8, or else in Windows-1252, as Excel writes. Returns the
 * length, or -1 if it is not text. */
int64_t text_of_file(const void *bytes, size_t count, char *into);

/* The rest is for files that are read in pieces, and for those that name their own encoding. */

/* "UTF-16LE" or "UTF-16BE" if a file's first bytes say so, and else "UTF-8". */
const char *text_encoding(const void *bytes, size_t count);

/* Of the byte-order mark with which UTF-8 starts, or 0. */
size_t text_mark_length(const char *text, size_t length);

/* Appends bytes as UTF-8 to the *length at `into`. Returns how many were in that encoding, or -1 if
 * the system cannot convert it. */
int64_t text_decode(const char *encoding, const void *bytes, size_t count, char *into,
                    size_t *length);

/* Decodes all of them, with U+FFFD for each byte that is not in the encoding. Returns the length.
 */
size_t text_decode_all(const char *encoding, const void *bytes, size_t count, char *into);

/* Drops byte-order marks and DOS's ends of file, which joined files have within them too, makes
 * every line end in LF, and terminates. Returns the new length. */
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
