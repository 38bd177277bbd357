/* A node's table in words, for the terminal, the manual page, the reference and the schema. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "plugin/node_type.h"

/* Every type whose module loads, by name. */
typedef LIST(const node_type *) type_list;
type_list all_node_types(void);

/* The module's name, such as "noise". */
const char *family_of(const node_type *type);

/* The first sentence of some help. */
const char *summary_of(const char *doc);

/* A type's own rows, inputs first and outputs last, with the host's before the outputs. */
attr_list rows_of(const node_type *type);
attr_list child_rows_of(const oro_attr *element);

/* Such as "input", "number" or "choice". */
const char *role_name(const oro_attr *attr);

/* What it takes, such as "number in m, above 0". */
const char *values_of(const oro_attr *attr);

/* Its default, or "required", or nothing. */
const char *default_of(const oro_attr *attr);

/* Its help, never NULL. */
const char *doc_of(const oro_attr *attr);

/* A whole graph file, or NULL. */
const char *example_of(const node_type *type);

#endif
