#include "files/export/sizes.h"

void refuse_size(oro_node *node, const terrain *t, const char *rule, int64_t samples,
                 const int32_t *sizes)
{
    int32_t above = 0;
    while (sizes[above] && sizes[above] < samples)
        above++;
    const char *nearest = above == 0 ? oro_format(node, "%d", sizes[0])
                          : sizes[above]
                              ? oro_format(node, "%d or %d", sizes[above - 1], sizes[above])
                              : oro_format(node, "%d", sizes[above - 1]);
    if (t->tile)
        oro_fail(node, "%s, and \"tile\" is %d; make it %s", rule, t->tile, nearest);
    oro_fail(node,
             "%s, and \"in\" is %d x %d; make it %s a side with \"samples\" or resample, or give "
             "\"tile\"",
             rule, (int)t->grid.width, (int)t->grid.height, nearest);
}

static void require_full_row(oro_node *node, const terrain *t, int64_t samples)
{
    const int32_t shared = !t->abutting, step = tile_pitch(t);
    const int32_t rest = (int32_t)((samples - shared) % step), fewer = (int32_t)samples - rest;
    if (rest == 0)
        return;
    oro_fail(node, "%d samples do not make whole tiles of %d that %s; use %s%d samples",
             (int)samples, t->tile, shared ? "share their edges" : "abut",
             fewer > 1 ? oro_format(node, "%d or ", fewer) : "", fewer + step);
}

void require_full_tiles(oro_node *node, const terrain *t)
{
    if (!t->tile)
        return;
    require_full_row(node, t, t->grid.width);
    require_full_row(node, t, t->grid.height);
}
