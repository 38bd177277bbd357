/* The pictures that cover a mesh: its colors, normals and finish, finer than its vertices. */
#include "mesh/triangulate/triangulate.h"

#include <orograph/math.h>

enum { BAND_ROWS = 64, PIXEL_BYTES = 3, LARGEST_SIDE = 65537 };

/* One set of UVs serves all, so they share the finest of their grids. */
static void choose_texture_grid(oro_node *node)
{
    const oro_grid *map = &node->grid;
    double spacing = INFINITY;
    for (int32_t input = IN_TEXTURE; input <= IN_ROUGHNESS; input++)
        if (node->in[input]->type)
            spacing = oro_min(spacing, node->in[input]->source.spacing);
    const double wide = oro_grid_length(map, map->width), tall = oro_grid_length(map, map->height);
    const double most_cells = 1 << 30;
    oro_grid grid = *map;
    grid.width = (int64_t)oro_clamp(oro_round(wide / spacing), 1, most_cells) + 1;
    grid.spacing = grid.width == map->width ? map->spacing : wide / (double)(grid.width - 1);
    grid.height = (int64_t)oro_clamp(oro_round(tall / grid.spacing), 1, most_cells) + 1;
    grid.margin = (int64_t)oro_min(ceil((double)map->margin * map->spacing / grid.spacing), 0x1p40);
    for (int32_t input = IN_TEXTURE; input <= IN_ROUGHNESS; input++)
        if (node->in[input]->type)
            node->in[input]->grid = grid;
}

uint64_t plan_textures(oro_node *node)
{
    const oro_port *normals = node->in[IN_NORMAL_MAP];
    if (normals->type && (normals->kind != ORO_KIND_NORMAL || normals->channels != 3))
        oro_fail(node, "\"normal-map\" needs the output of a normals node");
    if (node->level == 0)
        choose_texture_grid(node);
    uint64_t bytes = 0;
    for (int32_t input = IN_TEXTURE; input <= IN_ROUGHNESS; input++)
        if (node->in[input]->type)
            bytes += (uint64_t)(node->in[input]->grid.width * node->in[input]->grid.height) *
                     PIXEL_BYTES;
    return bytes;
}

typedef struct {
    int32_t input;
    oro_rect rect; /* on the input's grid */
    uint8_t *pixels;
} painting;

/* One of red, green and blue along a row of weights. */
static void mix_layers(const oro_port *port, oro_view row, int32_t primary, int32_t count,
                       float *restrict mixed)
{
    memset(mixed, 0, (size_t)count * sizeof *mixed);
    for (int32_t c = 0; c < port->channels; c++) {
        const oro_color color = port->colors[c];
        const float share = (float[]){color.r, color.g, color.b}[primary],
                    *weights = oro_view_row(&row, c, 0);
        for (int32_t x = 0; x < count; x++)
            mixed[x] += weights[x] * share;
    }
}

static void paint_row(const oro_node *node, int32_t input, oro_view row, int32_t count,
                      float *restrict spare, uint8_t *restrict pixels)
{
    const oro_port *port = node->in[input];
    for (int32_t primary = 0; primary < PIXEL_BYTES; primary++) {
        const float half =
            strcmp(port->names[primary % port->channels], "y_south") == 0 ? -0.5f : 0.5f;
        if (input != IN_TEXTURE)
            for (int32_t x = 0; x < count; x++)
                spare[x] = 0.5f + half * oro_view_row(&row, primary, 0)[x];
        else if (port->kind == ORO_KIND_WEIGHTS && port->colors)
            mix_layers(port, row, primary, count, spare);
        else
            memcpy(spare, oro_view_row(&row, primary, 0), (size_t)count * sizeof *spare);
        for (int32_t x = 0; x < count; x++)
            spare[x] = oro_clampf(spare[x], 0, 1) * UINT8_MAX + 0.5f;
        for (int32_t x = 0; x < count; x++)
            pixels[x * PIXEL_BYTES + primary] = (uint8_t)spare[x];
    }
}

static oro_rect band_of(const painting *job, int64_t index)
{
    const int64_t top = index * BAND_ROWS;
    return (oro_rect){job->rect.x, job->rect.y + top, job->rect.width,
                      (int32_t)oro_clampi(job->rect.height - top, 1, BAND_ROWS)};
}

static void paint_band(oro_node *node, void *context, int64_t index)
{
    const painting *job = context;
    const int64_t top = index * BAND_ROWS;
    const oro_rect band = band_of(job, index);
    const oro_view view = oro_read(node, job->input, band);
    float *spare = oro_scratch(node, band.width, sizeof *spare);
    for (int32_t y = 0; y < band.height; y++)
        paint_row(node, job->input, oro_view_at(view, 0, y), band.width, spare,
                  job->pixels + (top + y) * band.width * PIXEL_BYTES);
}

/* Occlusion goes into red, and roughness into green. An absent one stays white. */
static void paint_finish_band(oro_node *node, void *context, int64_t index)
{
    const painting *job = context;
    const oro_rect band = band_of(job, index);
    uint8_t *pixels = job->pixels + index * BAND_ROWS * band.width * PIXEL_BYTES;
    memset(pixels, UINT8_MAX, (size_t)band.width * (size_t)band.height * PIXEL_BYTES);
    for (int32_t input = IN_OCCLUSION; input <= IN_ROUGHNESS; input++) {
        if (!node->in[input]->type)
            continue;
        const oro_view view = oro_read(node, input, band);
        for (int64_t y = 0; y < band.height; y++)
            for (int32_t x = 0; x < band.width; x++)
                pixels[(y * band.width + x) * PIXEL_BYTES + input - IN_OCCLUSION] =
                    (uint8_t)(oro_clampf(oro_view_row(&view, 0, y)[x], 0, 1) * UINT8_MAX + 0.5f);
    }
}

/* The pixels that cover a window of the node's grid. */
static oro_rect pixels_over(oro_node *node, int32_t input, oro_rect window)
{
    const double scale = node->grid.spacing / node->in[input]->grid.spacing;
    const double x = oro_round((double)window.x * scale), y = oro_round((double)window.y * scale);
    const double width =
        oro_max(oro_round((double)(window.x + window.width - 1) * scale) - x, 1) + 1;
    const double height =
        oro_max(oro_round((double)(window.y + window.height - 1) * scale) - y, 1) + 1;
    if (oro_max(width, height) > LARGEST_SIDE)
        oro_fail(
            node,
            "the textures would be %.0f pixels across, and the limit is %d; resample them first",
            oro_max(width, height), LARGEST_SIDE);
    return (oro_rect){(int64_t)x, (int64_t)y, (int32_t)width, (int32_t)height};
}

static oro_texture paint_texture(oro_node *node, int32_t input, uint32_t use, oro_rect window)
{
    const oro_rect rect = pixels_over(node, input, window);
    painting job = {input, rect, oro_alloc(node, (int64_t)rect.width * rect.height, PIXEL_BYTES)};
    oro_parallel(node, (rect.height + BAND_ROWS - 1) / BAND_ROWS,
                 use == ORO_TEXTURE_ORM ? paint_finish_band : paint_band, &job);
    return (oro_texture){0, use, rect.width, rect.height, job.pixels};
}

void add_textures(oro_node *node, oro_rect window, const network *net, oro_mesh *mesh)
{
    const bool has_roughness = node->in[IN_ROUGHNESS]->type;
    const int32_t inputs[] = {[ORO_TEXTURE_COLOR] = IN_TEXTURE,
                              [ORO_TEXTURE_NORMAL] = IN_NORMAL_MAP,
                              [ORO_TEXTURE_ORM] = has_roughness ? IN_ROUGHNESS : IN_OCCLUSION};
    oro_texture *textures = oro_alloc(node, ORO_COUNT(inputs), sizeof *textures);
    for (uint32_t use = 0; use < ORO_COUNT(inputs); use++)
        if (node->in[inputs[use]]->type)
            textures[mesh->texture_count++] = paint_texture(node, inputs[use], use, window);
    if (!mesh->texture_count)
        return;
    oro_material *material = oro_alloc(node, 1, sizeof *material);
    *material = default_material(mesh->colors || node->in[IN_TEXTURE]->type);
    material->roughness = has_roughness ? 1 : material->roughness;
    mesh->textures = textures;
    mesh->materials = material;
    mesh->material_count = 1;
    for (int32_t i = 0; i < mesh->part_count; i++)
        net->parts[i].material = 0;
}
