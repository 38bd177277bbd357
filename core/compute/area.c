#include "compute/area.h"

#include "compute/activity.h"
#include "compute/cut.h"
#include "compute/geometry_check.h"
#include "compute/pull.h"
#include "compute/store.h"
#include "compute/view.h"

#include <stdlib.h>

/* A split step has a part for each square of so many samples, or of its reach if that is more. */
enum { SMALLEST_SQUARE = 128, LARGEST_SQUARE = 1 << 24 };

/* Of a sample. Positions that were meant to lie on one may be off by a rounding. */
static const double SLACK = 1e-6;

oro_box box_of_samples(const oro_grid *grid, oro_rect rect)
{
    return (oro_box){oro_grid_x(grid, rect.x), oro_grid_y(grid, rect.y),
                     oro_grid_x(grid, rect.x + rect.width - 1),
                     oro_grid_y(grid, rect.y + rect.height - 1)};
}

/* A side that lies past the far edge stays, so that only one window has what is out there. */
static void open_at_edges(double *low, double *high, double first, double last)
{
    const bool has_first = *low <= first && *high > first, has_last = *high >= last && *low < last;
    if (*high <= first || *low >= last)
        *low = *high;
    *low = has_first ? -INFINITY : *low;
    *high = has_last ? INFINITY : *high;
}

oro_box area_of_samples(const evaluation *run, const oro_grid *grid, oro_rect rect)
{
    oro_box area = box_of_samples(grid, rect);
    const oro_box map = box_of_samples(grid, oro_grid_rect(grid));
    if (!run->world.margin) {
        open_at_edges(&area.west, &area.east, map.west, map.east);
        open_at_edges(&area.north, &area.south, map.north, map.south);
    }
    return area;
}

static double sample_before(double position, double origin, double spacing)
{
    return floor((position - origin) / spacing + SLACK);
}

static double sample_after(double position, double origin, double spacing)
{
    return ceil((position - origin) / spacing - SLACK);
}

static int64_t kept_on_grid(double sample, int64_t count, int64_t margin)
{
    return (int64_t)fmin(fmax(sample, (double)-margin), (double)(count - 1 + margin));
}

oro_rect samples_around(const oro_grid *grid, oro_box area)
{
    const double spacing = grid->spacing;
    const int64_t margin = grid->margin;
    const int64_t x =
        kept_on_grid(sample_before(area.west, grid->origin_x, spacing), grid->width, margin);
    const int64_t y =
        kept_on_grid(sample_before(area.north, grid->origin_y, spacing), grid->height, margin);
    const int64_t east =
        kept_on_grid(sample_after(area.east, grid->origin_x, spacing), grid->width, margin);
    const int64_t south =
        kept_on_grid(sample_after(area.south, grid->origin_y, spacing), grid->height, margin);
    return (oro_rect){x, y, (int32_t)oro_clampi(east - x + 1, 1, LARGEST_SQUARE * 64),
                      (int32_t)oro_clampi(south - y + 1, 1, LARGEST_SQUARE * 64)};
}

static oro_box grown(oro_box area, double reach)
{
    return (oro_box){area.west - reach, area.north - reach, area.east + reach, area.south + reach};
}

static oro_box snapped_outward(oro_box area, const oro_grid *grid)
{
    const double x = grid->origin_x, y = grid->origin_y, spacing = grid->spacing;
    return (oro_box){x + sample_before(area.west, x, spacing) * spacing,
                     y + sample_before(area.north, y, spacing) * spacing,
                     x + sample_after(area.east, x, spacing) * spacing,
                     y + sample_after(area.south, y, spacing) * spacing};
}

/* A node that states no reach gets its chunk and the neighbors of that. */
static oro_box area_read_by(const step *reader, const input *in)
{
    const oro_grid *grid = &reader->node.finest;
    if (oro_given(in->port.reach))
        return grown(reader->node.area, in->port.reach);
    return grown(box_of_samples(grid, oro_grid_rect(grid)), oro_grid_length(grid, grid->width));
}

/* What a node passes on by area stays uncut, so that a segment is the same in any area. */
static bool is_to_be_cut(const step *reader, const input *in)
{
    const result *from = in->from;
    if (in->port.reach != 0 || is_everywhere(reader->node.area) || from->port.type == ORO_CELLS ||
        (from->port.extent == ORO_EXTENT_GRID && !reader->original))
        return false;
    if (from->port.type == ORO_MESH)
        return from->port.extent != ORO_EXTENT_AREA;
    return !makes_by_area(reader);
}

static const void *geometry_for(step *reader, const input *in)
{
    result *from = in->from;
    const void *geometry = from->port.geometry;
    const oro_box area = area_read_by(reader, in);
    if (from->is_made_by_area && !(geometry && (!in->is_by_area || is_everywhere(area)))) {
        const step *part = build_part(from->maker, snapped_outward(area, &from->maker->node.grid),
                                      from, &reader->parts);
        geometry = part->results[from->index].port.geometry;
    }
    return is_to_be_cut(reader, in)
               ? cut_geometry(&reader->node, from->port.type, geometry, reader->node.area)
               : geometry;
}

static void hand_over_inputs(step *one)
{
    for (int32_t i = 0; i < one->node.in_count; i++) {
        input *in = &one->inputs[i];
        if (!in->from)
            continue;
        if (!is_raster(&in->port))
            in->port.geometry = geometry_for(one, in);
        else if (in->port.access == ORO_WHOLE)
            in->port.samples = in->from->stored.samples;
        in->port.low = in->source ? in->source->range[0] : (float)in->port.number;
        in->port.high = in->source ? in->source->range[1] : (float)in->port.number;
    }
    for (size_t i = 0; i < one->links.count; i++) {
        const input *in = one->links.items[i];
        if (in->is_draft && !is_raster(&in->port))
            one->node.in[in->number]->draft_geometry = geometry_for(one, in);
    }
}

static void take_result(step *one, result *made)
{
    const char *name = one->type->outputs.items[made->index]->name;
    if (is_raster(&made->port) ? !made->port.samples && !makes_blocks(one) : !made->port.geometry)
        fail_step(one, "the plugin did not make \"%s\"", name);
    if (!is_raster(&made->port)) {
        const char *fault = adopt_geometry(&one->node, made->port.type, &made->port.geometry);
        if (fault)
            fail_step(one, "\"%s\" has %s", name, fault);
    } else if (made->port.samples && one->original) {
        fail_step(one, "the plugin made all of \"%s\" while it was built for an area", name);
    } else if (made->port.samples) {
        const oro_rect all = oro_grid_rect(&one->node.grid);
        oro_view view;
        store_adopt(made, made->port.samples);
        store_view(made, all, &view);
        check_finite(made, view, all);
    }
}

void build_step(step *one)
{
    const uint64_t mark = scratch_mark();
    step *before = switch_step(one);
    check_stack(one);
    one->phase = BUILDING;
    hand_over_inputs(one);
    if (one->type->declared.build)
        one->type->declared.build(one->self, &one->node);
    checkpoint();
    scratch_rewind(mark);
    for (int32_t i = 0; i < one->result_count; i++)
        if (one->results[i].port.wanted)
            take_result(one, &one->results[i]);
    one->phase = BUILT;
    switch_step(before);
}

static void *take(owner *by, size_t count, size_t size)
{
    void *memory = memory_take(by, count * size);
    if (!memory)
        fail_for_memory((double)(count * size));
    return memory;
}

static void copy_ports(step *part, const step *original, const result *output)
{
    const size_t in_count = (size_t)original->node.in_count,
                 out_count = (size_t)original->result_count;
    oro_port **ports = take(&part->memory, in_count + out_count, sizeof *ports);
    part->inputs = take(&part->memory, in_count, sizeof(input));
    part->results = take(&part->memory, out_count, sizeof(result));
    for (size_t i = 0; i < in_count; i++) {
        const input *in = &original->inputs[i];
        part->inputs[i] = (input){
            .port = in->port, .source = in->source, .from = in->from, .is_by_area = in->is_by_area};
        ports[i] = &part->inputs[i].port;
    }
    for (size_t i = 0; i < out_count; i++) {
        result *made = &part->results[i];
        *made = (result){.port = original->results[i].port, .maker = part, .index = (int32_t)i};
        made->port.wanted =
            output ? made->index == output->index : made->port.wanted && is_raster(&made->port);
        made->port.geometry = made->port.samples = NULL;
        ports[in_count + i] = &made->port;
    }
    part->node.in = ports;
    part->node.out = ports + in_count;
}

step *build_part(step *original, oro_box area, const result *output, step **owners_list)
{
    step *part = malloc(sizeof *part);
    if (!part)
        die_for_memory();
    *part = (step){.node = original->node,
                   .run = original->run,
                   .origin = original->origin,
                   .type = original->type,
                   .result_count = original->result_count,
                   .finest = original->finest,
                   .original = original,
                   .next_part = *owners_list,
                   .memory = {original->memory.budget, NULL}};
    *owners_list = part;
    part->node.area = area;
    copy_ports(part, original, output);
    const size_t self_size = original->type->declared.self_size;
    if (original->prepared_self)
        part->self = memcpy(take(&part->memory, 1, self_size), original->prepared_self, self_size);
    build_step(part);
    original->nanoseconds += part->nanoseconds;
    return part;
}

void free_built(step *one)
{
    for (oro_cleanup *next; one->cleanups; one->cleanups = next) {
        next = one->cleanups->next;
        one->cleanups->undo(one->cleanups->data);
    }
    free_parts(&one->parts);
    memory_give_back_all(&one->memory);
}

void free_parts(step **first)
{
    for (step *part; (part = *first); free(part)) {
        *first = part->next_part;
        if (this_worker()->current == part)
            this_worker()->current = NULL;
        free_built(part);
    }
}

static uint64_t bytes_of_parts(const step *first)
{
    uint64_t bytes = 0;
    for (const step *part = first; part; part = part->next_part)
        bytes += sizeof *part + memory_held(&part->memory) + bytes_of_parts(part->parts);
    return bytes;
}

static void dispose_of_part(void *part)
{
    free_parts(&(step *){part});
}

/* It lasts as scratch memory does. Two threads may build the same part at once, which takes no
 * longer than waiting would. */
static step *part_for(step *one, oro_rect square)
{
    lru *cache = &one->run->runtime->cache;
    digest key = one->run->identity;
    digest_add_string(&key, "part");
    const int64_t which[] = {(int64_t)one->order, square.x, square.y};
    DIGEST_ADD(&key, which);
    lru_entry **pinned = scratch_pin(cache);
    if ((*pinned = lru_find(cache, key)))
        return (*pinned)->value;
    lru_entry *entry = *pinned = lru_new_entry(cache, key);
    if (!entry)
        die_for_memory();
    entry->dispose = dispose_of_part;
    entry->group = one;
    const oro_grid *grid = &one->node.grid;
    const oro_rect around = rect_within(oro_rect_grown(square, 1, 1), grid);
    entry->bytes = bytes_of_parts(
        build_part(one, area_of_samples(one->run, grid, around), NULL, (step **)&entry->value));
    return (*pinned = lru_add(cache, entry))->value;
}

static int32_t square_side(const step *one)
{
    int32_t side = SMALLEST_SQUARE;
    for (int32_t i = 0; i < one->node.in_count; i++)
        while (one->inputs[i].is_by_area && side < LARGEST_SQUARE &&
               side * one->node.grid.spacing < one->inputs[i].port.reach)
            side *= 2;
    return side;
}

void visit_pieces(step *one, oro_rect rect, piece_visitor *visit, void *context)
{
    if (!one->is_split) {
        visit(one, rect, context);
        return;
    }
    const int32_t side = square_side(one);
    const oro_rect squares = squares_of(rect, side);
    for (int64_t i = 0; i < (int64_t)squares.width * squares.height; i++) {
        const oro_rect square = {(squares.x + i % squares.width) * side,
                                 (squares.y + i / squares.width) * side, side, side};
        const uint64_t mark = scratch_mark();
        visit(part_for(one, square), overlap(rect, square), context);
        scratch_rewind(mark);
    }
}
