/* The inputs on a lattice, each from the coarsest of its levels that is fine enough. */
#include "erosion/erode/planes.h"

#include "erosion/erode/ladder.h"

/* Samples to a cell in which a thin line of `keep` is looked for. */
enum { KEEP_SAMPLES = 8, ENDLESS_KEEP_SAMPLES = 2 };

#define HIGHEST_GROUND 1e15f /* so that squares stay finite */

static int32_t level_to_read(const setting *s, const oro_node *node, int32_t input, int32_t rung)
{
    const int32_t samples = input == KEEP ? (s->is_endless ? ENDLESS_KEEP_SAMPLES : KEEP_SAMPLES)
                                          : 1 + is_oversampled(s, rung);
    const double ratio = cell_of_level(s, rung) / samples / node->finest.spacing * (1 + 1e-9);
    return (int32_t)oro_clamp(oro_floor(oro_log2(ratio)), 0, ORO_COARSEST_LEVEL);
}

void ask_for_inputs(const setting *s, oro_node *node)
{
    const int32_t finest = rung_above(s, node->grid.spacing).level;
    for (int32_t input = GROUND; input <= KEEP; input++)
        for (int32_t rung = s->top; node->in[input]->type && rung <= finest; rung++)
            node->in[input]->other_levels |= 1u << level_to_read(s, node, input, rung);
}

typedef struct {
    oro_node *node;
    int32_t input, level;
    bool goes_on; /* at its own slope past a finite map's edge, and not level */
    oro_grid grid;
    patch first; /* the grid's first sample */
} source;

static patch read_samples(const source *from, patch wanted)
{
    oro_rect rect = wanted.rect;
    rect.x -= from->first.rect.x;
    rect.y -= from->first.rect.y;
    wanted.view = oro_read_level(from->node, from->input, from->level, rect);
    return from->goes_on ? patch_extended(from->node, wanted, &from->grid, rect) : wanted;
}

/* The first sample of the source that lies past a place. */
static int64_t sample_past(const source *from, double place, double shift)
{
    return (int64_t)oro_floor((place - shift) / from->grid.spacing) + 1;
}

/* Each cell gets the most of the samples that are less than a cell away. */
static void read_dilated(const source *from, patch into)
{
    oro_node *node = from->node;
    const int32_t width = into.rect.width;
    int64_t *columns = oro_scratch(node, width + 2, sizeof *columns);
    for (int32_t x = -1; x <= width; x++)
        columns[x + 1] = sample_past(from, patch_x(&into, x), from->first.shift_x);
    oro_view_fill(into.view, into.rect, 0);
    for (int32_t y = -1; y < into.rect.height; y++) {
        const uint64_t mark = oro_scratch_mark(node);
        const int64_t top = sample_past(from, patch_y(&into, y), from->first.shift_y),
                      end = sample_past(from, patch_y(&into, y + 1), from->first.shift_y);
        patch band = from->first;
        band.rect = (oro_rect){columns[0], top, (int32_t)(columns[width + 1] - columns[0]),
                               (int32_t)oro_clampi(end - top, 1, INT32_MAX)};
        band = read_samples(from, band);
        for (int32_t x = 0; x < width; x++) {
            float most = 0;
            for (int32_t row = 0; row < band.rect.height; row++)
                for (int64_t i = columns[x]; i < columns[x + 2]; i++)
                    most = oro_maxf(most, patch_row(&band, row)[i - columns[0]]);
            for (int32_t row = y + (y < 0); row <= y + 1 && row < into.rect.height; row++)
                patch_row(&into, row)[x] = oro_maxf(patch_row(&into, row)[x], most);
        }
        oro_scratch_rewind(node, mark);
    }
}

static void refuse_vast_heights(oro_node *node, patch ground)
{
    int32_t count = 0;
    for (int32_t i = 0; i < cells_in(ground); i++)
        count += fabsf(ground.view.data[i]) > HIGHEST_GROUND;
    if (count)
        oro_fail(node, "the ground has heights beyond %g m", (double)HIGHEST_GROUND);
}

float *read_input(oro_node *node, const setting *s, const lattice *on, int32_t input, patch frame)
{
    if (!node->in[input]->type)
        return NULL;
    /* Over a coarse level's cells a slope would run far down, and draw the rivers after it. */
    source from = {node,       input, ORO_OWN_GRID, input == GROUND && is_washed(on->level),
                   node->grid, frame};
    if (on->is_rung) {
        from.level = level_to_read(s, node, input, on->level);
        from.grid = oro_grid_on_shared_level(node->in[input]->finest, from.level);
    }
    from.first = patch_on_grid(&from.grid, (oro_rect){0, 0, 1, 1}, (oro_view){0});
    const patch into = patch_like(node, frame);
    const uint64_t mark = oro_scratch_mark(node);
    if (from.first.cell * (1 + 1e-9) >= frame.cell && from.first.shift_x == frame.shift_x &&
        from.first.shift_y == frame.shift_y) {
        oro_view_copy(into.view, read_samples(&from, frame).view, 1, frame.rect);
    } else if (input == KEEP) {
        read_dilated(&from, into);
    } else {
        const patch smooth =
            patch_filter(node, read_samples(&from, patch_covering(from.first, frame)), frame);
        oro_view_copy(into.view, (input == GROUND ? sharpened(node, smooth) : smooth).view, 1,
                      frame.rect);
    }
    oro_scratch_rewind(node, mark);
    if (input == GROUND)
        refuse_vast_heights(node, into);
    return into.view.data;
}
