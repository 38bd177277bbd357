/* A node's table in words, for the terminal, the manual page, the reference and the schema. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "base/text.h"

/* Every type whose module loads, by name. */
typedef LIST(const orograph_type *) type_list;
type_list all_node_types(orograph_context *context);

/* The first sentence of some help. */
const char *summary_of(const char *doc);

typedef LIST(const oro_attr *) row_list;
row_list rows_of(const orograph_type *type);
row_list child_rows_of(const oro_attr *element);

/* Without the host's attributes, which are the same everywhere. */
row_list own_rows_of(const orograph_type *type);

/* Such as "input", "number" or "choice". */
const char *role_name(const oro_attr *attr);

/* What a port's samples mean, such as "ground", "mask" or "measure"; or NULL if the table does not
 * say. `type` may be NULL for any row but an output. */
const char *kind_name(const orograph_type *type, const oro_attr *attr);

/* What it takes, such as "number in m, above 0". */
const char *values_of(const orograph_type *type, const oro_attr *attr);

bool is_required(const oro_attr *attr);

/* Its default, or "required", or nothing. */
const char *default_of(const oro_attr *attr);

/* Such as "; default 5", to follow values_of. */
const char *defaults_in_words(const oro_attr *attr);

/* Its help, never NULL. */
const char *doc_of(const oro_attr *attr);

/* "error", "warning" or "note". */
const char *severity_name(const orograph_diagnostic *told);

/* A whole graph file, or NULL. */
const char *example_of(const orograph_type *type);

#endif
