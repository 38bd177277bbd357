#include "compute/region_key.h"

#include "compute/activity.h"
#include "compute/area.h"
#include "compute/view.h"

/* After so many rectangles upstream, steps give their whole keys, which is never wrong. */
enum { MOST_VISITS = 256 };

/* Samples around a position that the resampler's cubic reads. */
enum { CUBIC_REACH = 2 };

/* A rectangle that two ways lead to is worked out once. */
typedef struct {
    struct visit {
        const step *one;
        oro_rect rect;
        digest key;
    } visits[MOST_VISITS];
    int32_t count;
} search;

struct oro_key {
    digest sum;
    search *under_way;
};

static bool is_resampler(const step *one)
{
    return one->type->declared.block == resample_step.block;
}

static bool describes_itself(const step *one)
{
    return one->type->declared.describe && is_local(one);
}

static bool is_read_in_halo(const input *in)
{
    return is_raster(&in->port) && in->port.access == ORO_HALO;
}

bool has_region_keys(const step *one)
{
    bool has_any = describes_itself(one);
    for (size_t i = 0; i < one->links.count; i++) {
        const input *in = one->links.items[i];
        has_any |= in->from->maker->has_region_keys &&
                   (is_resampler(one) || (is_local(one) && is_read_in_halo(in)));
    }
    return has_any && makes_blocks(one) && !one->node.is_whole_map;
}

static digest key_within(search *under_way, step *one, oro_rect rect);

static void add_rect(oro_key *key, const result *raster, oro_rect rect)
{
    const digest its = key_within(key->under_way, raster->maker, rect);
    DIGEST_ADD(&key->sum, its);
    DIGEST_ADD(&key->sum, raster->index);
}

static void add_range(oro_key *key, const input *in)
{
    if (in->port.needs_range && in->source)
        DIGEST_ADD(&key->sum, in->source->range);
}

static oro_rect source_of_resampled(const step *one, oro_rect rect)
{
    const oro_grid *source = &one->inputs->port.grid;
    const oro_box area = box_of_samples(&one->node.grid, oro_rect_grown(rect, 1, 1));
    return oro_rect_grown(samples_around(source, area), CUBIC_REACH, CUBIC_REACH);
}

static void describe_piece(step *built, oro_rect piece, void *key)
{
    step *before = switch_step(built);
    built->type->declared.describe(built->self, &built->node, &piece, key);
    switch_step(before);
}

static digest work_out(search *under_way, step *one, oro_rect rect)
{
    oro_key key = {one->setting_key, under_way};
    const bool describes = describes_itself(one);
    if (describes)
        visit_pieces(one, rect, describe_piece, &key);
    else
        DIGEST_ADD(&key.sum, one->attributes_key);
    for (size_t i = 0; i < one->links.count; i++) {
        const input *in = one->links.items[i];
        add_range(&key, in);
        if (is_resampler(one))
            add_rect(&key, in->from, source_of_resampled(one, rect));
        else if (is_read_in_halo(in) && (describes || !(in->was_read_in_build || one->is_split)))
            add_rect(&key, in->from, oro_rect_grown(rect, in->port.halo, in->port.halo));
        else if (!describes)
            DIGEST_ADD(&key.sum, in->from->key);
    }
    DIGEST_ADD(&key.sum, rect);
    return key.sum;
}

static digest key_within(search *under_way, step *one, oro_rect rect)
{
    if (!one->has_region_keys || one->work == FROM_CACHE)
        return one->key;
    rect = rect_within(rect, &one->node.grid);
    for (int32_t i = 0; i < under_way->count; i++) {
        const struct visit *earlier = &under_way->visits[i];
        if (earlier->one == one && memcmp(&earlier->rect, &rect, sizeof rect) == 0)
            return earlier->key;
    }
    if (under_way->count == MOST_VISITS)
        return one->key;
    struct visit *added = &under_way->visits[under_way->count++];
    *added = (struct visit){.one = one, .rect = rect};
    return added->key = work_out(under_way, one, rect);
}

static search *new_search(void)
{
    search *started = SCRATCH(search, 1);
    started->count = 0;
    return started;
}

digest region_key(step *one, oro_rect rect)
{
    const uint64_t mark = scratch_mark();
    const digest key = key_within(new_search(), one, rect);
    scratch_rewind(mark);
    return key;
}

digest key_of_inputs_within(step *writer, uint64_t inputs, oro_box area)
{
    const uint64_t mark = scratch_mark();
    oro_key key = {writer->setting_key, new_search()};
    DIGEST_ADD(&key.sum, writer->attributes_key);
    DIGEST_ADD(&key.sum, area);
    for (size_t i = 0; i < writer->links.count; i++) {
        const input *in = writer->links.items[i];
        if (!(inputs >> oro_clampi(in->number, 0, 63) & 1))
            continue;
        add_range(&key, in);
        if (is_raster(&in->port))
            add_rect(
                &key, in->from,
                oro_rect_grown(samples_around(&in->port.grid, area), in->port.halo, in->port.halo));
        else
            DIGEST_ADD(&key.sum, in->from->key);
    }
    scratch_rewind(mark);
    return key.sum;
}

void key_add(oro_node *node, oro_key *key, const void *bytes, uint64_t size)
{
    (void)node;
    if (size)
        digest_add(&key->sum, bytes, size);
}

void key_add_attributes(oro_node *node, oro_key *key)
{
    DIGEST_ADD(&key->sum, original_of(step_of(node))->attributes_key);
}

void key_add_input(oro_node *node, oro_key *key, int32_t port, int32_t level, const oro_rect *rect)
{
    const step *one = original_of(step_of(node));
    if (rect) {
        add_rect(key, raster_on_level(step_of(node), port, level)->from, *rect);
        DIGEST_ADD(&key->sum, *rect);
    }
    for (size_t i = 0; !rect && i < one->links.count; i++)
        if (one->links.items[i]->number == port)
            DIGEST_ADD(&key->sum, one->links.items[i]->from->key);
}
