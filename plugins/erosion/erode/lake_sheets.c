/* The `water` output. */
#include "erosion/erode/ladder.h"

#include "common/sheet.h"
#include <orograph/kit/reach.h>

enum { PIECE = 256 /* samples each way that one task looks through */ };

typedef struct {
    const setting *setting;
    lattice on;
    oro_rect samples;
    lake_runs runs;
} covering;

/* Lakes are told apart by their levels. */
static void find_runs(oro_node *node, void *context, int64_t index)
{
    covering *job = context;
    const oro_rect piece = tile_at(job->samples, PIECE, (int32_t)index);
    layer wet = {.frame = patch_on_grid(&node->grid, piece, (oro_view){0}),
                 .planes[LAKE_PLANE] = oro_scratch_view(node, 1, piece)};
    gather_planes(node, job->setting, &job->on, &wet);
    oro_take_turn(node);
    for (int32_t y = 0; wet.has_lakes && y < piece.height; y++) {
        const float *levels = oro_view_row(&wet.planes[LAKE_PLANE], 0, y);
        for (int32_t left = 0, right = 0; left < piece.width; left = ++right) {
            while (right + 1 < piece.width && levels[right + 1] == levels[left])
                right++;
            if (levels[left] > ABSENT)
                ARRAY_PUSH(node, &job->runs,
                           (lake_run){oro_bitsf(levels[left]), piece.y + y, piece.x + left,
                                      piece.x + right, levels[left]});
        }
    }
}

const oro_mesh *cover_lakes(oro_node *node, const setting *s)
{
    covering job = {.setting = s, .on = lattice_of_node(s, node), .samples = area_samples(node)};
    if (!shows_nothing(s, &job.on))
        oro_parallel(node, tile_count(job.samples, PIECE), find_runs, &job);
    return lake_sheets(node, &job.runs);
}
