/* The `roadway` mesh. Each patch loses what higher ones cover, by Sutherland and Hodgman's clipping
 * (1974), so a junction of any shape is covered just once, and the main road runs on through it. */
#include "patches.h"

const oro_material roadway_material = {"roadway", {0.27f, 0.27f, 0.28f, 1}, 0.9f, 0};

/* Meters above the ground and the decks, so that neither shows through. */
#define PAVING 0.05
/* Meters and square meters that count as none. */
#define HAIR 1e-6
#define SLIVER 1e-4
enum { MOST_CORNERS = 24, VERTICES_SEARCHED = 8 };

/* What is left of a patch, which the covers from `next` on may still take from. */
typedef struct {
    patch_corner corners[MOST_CORNERS];
    int32_t count;
    int64_t next;
} shard;

typedef struct {
    const earthworks *works;
    mesh_builder *mesh;
    patch_list patches;
    buckets index;
    ARRAY(shard) shards;
} mesher;

/* How far a place lies outside an edge of a patch. */
static double outside(const patch *p, int32_t edge, oro_point at)
{
    const oro_point a = p->corners[edge].at, b = p->corners[(edge + 1) % p->count].at;
    const double length = plan_distance(a, b);
    return length > HAIR ? side_of(a, b, at) / length : -1;
}

static void add_corner(shard *s, patch_corner corner)
{
    if (s->count < MOST_CORNERS)
        s->corners[s->count++] = corner;
}

/* Leaves in `rest` what lies inside the edge, and returns the other part. */
static shard split_off(shard *rest, const patch *cover, int32_t edge)
{
    const shard whole = *rest;
    shard beyond = {.next = whole.next};
    rest->count = 0;
    for (int32_t k = 0; k < whole.count; k++) {
        const patch_corner a = whole.corners[k], b = whole.corners[(k + 1) % whole.count];
        const double from = outside(cover, edge, a.at), to = outside(cover, edge, b.at);
        if (from <= HAIR)
            add_corner(rest, a);
        if (from >= -HAIR)
            add_corner(&beyond, a);
        if (oro_min(from, to) < -HAIR && oro_max(from, to) > HAIR) {
            const double t = from / (from - to);
            const patch_corner between = {segment_point(a.at, b.at, t),
                                          segment_point(a.slope, b.slope, t), oro_mix(a.u, b.u, t),
                                          oro_mix(a.v, b.v, t)};
            add_corner(rest, between);
            add_corner(&beyond, between);
        }
    }
    return beyond;
}

static bool is_sliver(const shard *s)
{
    return area_of_corners(s->corners, s->count) < SLIVER;
}

/* Whether it took anything. What it leaves waits among the shards. */
static bool take_covered(mesher *m, shard s, const patch *cover)
{
    const int64_t before = m->shards.count;
    for (int32_t edge = 0; edge < cover->count; edge++) {
        const shard beyond = split_off(&s, cover, edge);
        if (is_sliver(&s)) {
            m->shards.count = before;
            return false;
        }
        if (!is_sliver(&beyond))
            ARRAY_PUSH(m->mesh->node, &m->shards, beyond);
    }
    return true;
}

/* Patches that follow one another share their vertices. */
static uint32_t vertex_for(const mesher *m, patch_corner c, bucket_hits pieces)
{
    mesh_builder *mesh = m->mesh;
    const oro_grid *grid = &mesh->node->grid;
    const float x = (float)(c.at.x - grid->origin_x), y = (float)(c.at.y - grid->origin_y);
    for (int64_t count = mesh->uvs.count / 2, i = count - 1;
         i >= 0 && i >= count - VERTICES_SEARCHED; i--) {
        const float *position = mesh->positions.items + 3 * i, *uv = mesh->uvs.items + 2 * i;
        if (position[0] == x && position[2] == y && uv[0] == (float)c.u && uv[1] == (float)c.v &&
            fabs(position[1] - c.at.z) < 1)
            return (uint32_t)i;
    }
    c.at.z = road_height_at(m->works, pieces, c.at) + PAVING;
    const double scale = 1 / sqrt(1 + c.slope.x * c.slope.x + c.slope.y * c.slope.y);
    return mesh_vertex(mesh, c.at, (oro_point){-c.slope.x * scale, -c.slope.y * scale, scale}, c.u,
                       c.v);
}

static void add_shard(const mesher *m, const shard *s, bucket_hits pieces)
{
    for (int32_t k = 2; k < s->count; k++) {
        const patch_corner corners[] = {s->corners[0], s->corners[k - 1], s->corners[k]};
        if (area_of_corners(corners, 3) < SLIVER)
            continue;
        uint32_t vertices[3];
        for (int i = 0; i < 3; i++)
            vertices[i] = vertex_for(m, corners[i], pieces);
        mesh_triangle(m->mesh, vertices[0], vertices[1], vertices[2]);
    }
}

static bool covers(const patch *a, const patch *b)
{
    return a->storey == b->storey && (a->rank > b->rank || (a->rank == b->rank && a < b));
}

static void add_uncovered(mesher *m, int64_t number)
{
    oro_node *node = m->mesh->node;
    const patch *p = &m->patches.items[number];
    const box around = m->index.boxes[number];
    const bucket_hits near = buckets_find(node, &m->index, around);
    const bucket_hits pieces =
        p->is_on_ground ? buckets_find(node, &m->works->piece_index, around) : (bucket_hits){0};
    shard s = {.count = p->count};
    memcpy(s.corners, p->corners, sizeof p->corners);
    ARRAY_PUSH(node, &m->shards, s);
    while (m->shards.count) {
        s = m->shards.items[--m->shards.count];
        bool is_split = false;
        while (s.next < near.count && !is_split) {
            const patch *other = &m->patches.items[near.items[s.next++]];
            is_split = covers(other, p) && take_covered(m, s, other);
        }
        if (!is_split)
            add_shard(m, &s, pieces);
    }
}

void add_roadway(const earthworks *e, mesh_builder *mesh)
{
    oro_node *node = mesh->node;
    double widest = 0;
    for (int64_t i = 0; i < point_count(&e->stations); i++)
        widest = oro_max(widest, e->stations.widths[i]);
    const box area =
        e->carve->is_by_area ? node->area : (box){-INFINITY, -INFINITY, INFINITY, INFINITY};
    const box around = box_grown(area, LONGEST_PATCH * e->step + 2 * widest);
    mesher m = {.works = e, .mesh = mesh, .patches = lay_patches(e, node, around)};
    box *boxes = oro_alloc(node, m.patches.count, sizeof *boxes);
    for (int64_t k = 0; k < m.patches.count; k++)
        boxes[k] = box_of_corners(m.patches.items[k].corners, m.patches.items[k].count);
    m.index = buckets_build(node, boxes, m.patches.count);
    for (int64_t k = 0; k < m.patches.count; k++) {
        const uint64_t mark = oro_scratch_mark(node);
        oro_progress(node, (double)k / (double)m.patches.count);
        if (boxes_meet(boxes[k], area))
            add_uncovered(&m, k);
        oro_scratch_rewind(node, mark);
    }
    buckets_release(node, &m.index);
    oro_release(node, boxes);
    oro_release(node, m.patches.items);
    oro_release(node, m.shards.items);
}
