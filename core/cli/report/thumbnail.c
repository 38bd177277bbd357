#include "cli/report/thumbnail.h"

#include "cli/probe.h"
#include "cli/report/canvas.h"
#include "engine/step.h"
#include "engine/view.h"

#include <math.h>

/* Geometry has no grid, so it is drawn on that of the node that made it. */
static void thumbnail_prepare(void *self, oro_node *node)
{
    thumbnail *wanted = self;
    oro_port *in = node->in[0];
    const oro_grid *from = &in->source;
    const double scale = (wanted->side - 1) /
                         (double)((from->width > from->height ? from->width : from->height) - 1);
    in->grid = (oro_grid){
        .width = llround(fmax(1, (double)(from->width - 1) * scale)) + 1,
        .height = llround(fmax(1, (double)(from->height - 1) * scale)) + 1,
        .spacing = from->spacing / scale,
        .origin_x = from->origin_x,
        .origin_y = from->origin_y,
    };
    wanted->grid = in->grid;
    in->needs_range = !node->world->margin;
    oro_find_writer(node, wanted->file, ORO_LAYERS);
    oro_declare_file(node, wanted->file, ORO_WRITES);
}

static oro_view read_pixels(const oro_dataset *self, oro_node *node, oro_rect rect)
{
    (void)node;
    return oro_view_at(((const canvas *)self->context)->pixels, rect.x, rect.y);
}

static void draw_raster(thumbnail *wanted, oro_node *node, const canvas *picture)
{
    const oro_port *in = node->in[0];
    const oro_rect all = oro_grid_rect(&wanted->grid);
    const oro_view samples = oro_read(node, 0, all);
    float range[2] = {INFINITY, -INFINITY};
    widen_range(samples, in->channels, all, range);
    wanted->low = range[0];
    wanted->high = range[1];
    wanted->facts = format("%.5g to %.5g", (double)(in->needs_range ? in->low : range[0]),
                           (double)(in->needs_range ? in->high : range[1]));
    paint_raster(picture, in, samples, range[0], range[1]);
    if (wanted->keeps_heights && in->type == ORO_HEIGHTMAP) {
        float *heights = NEW_ARRAY(float, all.width *all.height);
        oro_view_copy((oro_view){heights, all.width, 0}, samples, 1, all);
        wanted->heights = heights;
    }
}

static void thumbnail_build(void *self, oro_node *node)
{
    static const char *const names[] = {"r", "g", "b"};
    thumbnail *wanted = self;
    canvas picture = {wanted->grid, scratch_view(oro_grid_rect(&wanted->grid), 3)};
    if (is_raster(node->in[0]))
        draw_raster(wanted, node, &picture);
    else
        wanted->facts = paint_geometry(&picture, node, node->in[0]);
    const oro_dataset file = {.size = sizeof file,
                              .type = ORO_LAYERS,
                              .kind = ORO_KIND_COLOR,
                              .channels = 3,
                              .names = names,
                              .grid = picture.grid,
                              .read = read_pixels,
                              .context = &picture};
    oro_write_file(node, wanted->file, &file);
}

const oro_node_type thumbnail_probe =
    ORO_NODE(thumbnail, probe_attrs, .name = "(thumbnail)", .prepare = thumbnail_prepare,
             .build = thumbnail_build);
