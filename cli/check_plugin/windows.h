/* Whether a node keeps what it says of windows, levels and keys by region. */
#ifndef CLI_WINDOWS_H
#define CLI_WINDOWS_H

#include "base/text.h"

/* Dies with the first fault of these ports of an example, whose text it changes. The context must
 * remember results. */
void try_windows(orograph_context *context, orograph_graph *example, const orograph_type *type,
                 string_list ports);

#endif
