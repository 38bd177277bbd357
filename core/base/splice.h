/* Changes one attribute of an XML file, and no other byte. */
#ifndef BASE_SPLICE_H
#define BASE_SPLICE_H

#include "base/text.h"

/* A copy of well-formed `contents` in which the root's child of that index, which has some
 * attribute, has this one. The name and value are ASCII that needs no escape. */
text with_attribute(const char *file, const text *contents, size_t child, const char *name,
                    const char *value);

#endif
