/* XML to a plain tree of elements. */
#ifndef BASE_XML_H
#define BASE_XML_H

#include "base/text.h"

typedef struct {
    const char *name, *value;
    int32_t line, column; /* of its name */
} attribute;

/* Attributes and elements in a foreign namespace are left out. */
typedef struct element {
    const char *name;
    int32_t line, column;
    LIST(attribute) attributes;
    LIST(struct element *) children;
    struct element *parent;
} element;

/* The root element, or NULL after a complaint. `file` names the contents in messages. */
const element *parse_xml(const char *file, const text *contents);

/* An attribute as it was written, or NULL. */
const char *attribute_of(const element *owner, const char *name);

/* The same without blanks around it. */
const char *trimmed_attribute(const element *owner, const char *name);

/* The same subject, placed at one of its element's attributes if that is written. */
subject at_attribute(const subject *about, const char *name);

#endif
