/* Keys by region: what a rectangle of a raster depends on. Most steps can only say "everything",
 * which is their key. An edit leaves the others' keys as they were wherever it does not reach. */
#ifndef COMPUTE_REGION_KEY_H
#define COMPUTE_REGION_KEY_H

#include "compute/step.h"

/* Whether two rectangles of a step could have keys that change apart. Its inputs' must be known. */
bool has_region_keys(const step *one);

/* Of all the rasters of a built step within a rectangle, whose place it may leave out. */
digest region_key(step *one, oro_rect rect);

/* Of a writer's attributes, and of some of its inputs within an area, as in oro_is_current. */
digest key_of_inputs_within(step *writer, uint64_t inputs, oro_box area);

/* These have the contracts of their oro_ namesakes. */
void key_add(oro_node *node, oro_key *key, const void *bytes, uint64_t size);
void key_add_attributes(oro_node *node, oro_key *key);
void key_add_input(oro_node *node, oro_key *key, int32_t port, int32_t level, const oro_rect *rect);

#endif
