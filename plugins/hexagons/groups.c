/* Joins touching tiles of one type into groups, and spans each mountain or water group with a tree
 * of ridges. */
#include "hexmap.h"
#include <orograph/kit/segment.h>

/* A link's turn is the number of borders that its two tiles have, plus a random part. */
enum { RANDOM_TURNS = 7, TURNS = 2 * SIDES + RANDOM_TURNS, NO_TURN = 255 };

#define LONE_RIDGE_REACH 0.25 /* radii each way */

/* Union-find: each tile's parent, the root of a set being its first tile. */
static int32_t *separate_sets(const hexmap *m, oro_node *node)
{
    int32_t *parents = oro_alloc(node, tile_count(m), sizeof *parents);
    for (int32_t i = 0; i < tile_count(m); i++)
        parents[i] = i;
    return parents;
}

static int32_t find_root(int32_t *parents, int32_t index)
{
    for (; parents[index] != index; index = parents[index])
        parents[index] = parents[parents[index]];
    return index;
}

/* Gives whether the two were apart. */
static bool unite(int32_t *parents, int32_t a, int32_t b)
{
    const int32_t root_a = find_root(parents, a), root_b = find_root(parents, b);
    parents[root_a] = parents[root_b] = root_a < root_b ? root_a : root_b;
    return root_a != root_b;
}

void group_tiles(hexmap *m, oro_node *node)
{
    int32_t *parents = separate_sets(m, node);
    for (int32_t i = 0; i < tile_count(m); i++)
        for (int32_t side = 0; side < SIDES; side++) {
            const int32_t other = tile_beside(m, i, side);
            if (other == NO_TILE || m->tiles[other].type != m->tiles[i].type)
                m->tiles[i].borders |= (uint8_t)(1 << side);
            else if (side < OWN_SIDES)
                unite(parents, i, other);
        }
    for (int32_t i = 0, groups = 0; i < tile_count(m); i++) {
        const int32_t root = find_root(parents, i);
        m->tiles[i].group = root == i ? groups++ : m->tiles[root].group;
    }
    oro_release(node, parents);
}

/* It follows the tile's place and not its number, and so stays when the map grows. */
static uint64_t side_hash(const hexmap *m, int32_t what, int32_t index, int32_t side)
{
    const hexagon h = hexagon_at(m, index);
    return oro_hash2(oro_hash2(m->seed, what, m->ridge_seed), h.column * SIDES + side, h.row);
}

static int32_t border_count(const tile *t)
{
    int32_t count = 0;
    for (int32_t side = 0; side < SIDES; side++)
        count += has_side(t->borders, side);
    return count;
}

/* Inner links come first, so that a range gets a spine along its middle and spurs to its edges. */
static uint8_t turn_of_link(const hexmap *m, int32_t index, int32_t side)
{
    const tile *own = &m->tiles[index];
    if (!has_ridges(m, index) || has_side(own->borders, side))
        return NO_TURN;
    const int32_t chance = (int32_t)(side_hash(m, DRAW_TREE, index, side) % RANDOM_TURNS);
    return (uint8_t)(border_count(own) + border_count(&m->tiles[tile_beside(m, index, side)]) +
                     chance);
}

/* Kruskal's algorithm, with so few weights that a pass for each takes the place of sorting. */
void grow_ridges(hexmap *m, oro_node *node)
{
    const int32_t link_count = tile_count(m) * OWN_SIDES;
    uint8_t *turns = oro_alloc(node, link_count, sizeof *turns);
    for (int32_t link = 0; link < link_count; link++)
        turns[link] = turn_of_link(m, link / OWN_SIDES, link % OWN_SIDES);

    int32_t *parents = separate_sets(m, node);
    for (int32_t turn = 0; turn < TURNS; turn++)
        for (int32_t link = 0; link < link_count; link++) {
            if (turns[link] != turn)
                continue;
            const int32_t index = link / OWN_SIDES, side = link % OWN_SIDES;
            const int32_t other = tile_beside(m, index, side);
            if (!unite(parents, index, other))
                continue;
            m->tiles[index].links |= (uint8_t)(1 << side);
            m->tiles[other].links |= (uint8_t)(1 << opposite_side(side));
        }
    oro_release(node, parents);
    oro_release(node, turns);
}

oro_point ridge_joint(const hexmap *m, int32_t index, int32_t side)
{
    if (side >= OWN_SIDES)
        return ridge_joint(m, tile_beside(m, index, side), opposite_side(side));
    /* A side is one radius long, so a push of less than a half stays on it. */
    const uint64_t hash = side_hash(m, DRAW_JOINT, index, side);
    const double push = oro_mix(m->variation.values[0], m->variation.values[1], oro_unit(hash));
    const hexagon h = hexagon_at(m, index);
    return segment_point(corner_of(h, side), corner_of(h, side + 1),
                         hash & 1 ? 0.5 + push : 0.5 - push);
}

oro_point lone_ridge_end(const hexmap *m, int32_t index, int32_t end)
{
    const double turns = oro_unit(side_hash(m, DRAW_JOINT, index, 0)) + 0.5 * end;
    const oro_point center = center_of(hexagon_at(m, index));
    return (oro_point){center.x + LONE_RIDGE_REACH * oro_cos_turns(turns),
                       center.y + LONE_RIDGE_REACH * oro_sin_turns(turns), 0};
}
