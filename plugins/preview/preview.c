/* A lit picture of the terrain, as a map, as a block or from eye level. */
#include "solids.h"

enum {
    LARGEST_SIDE = 16385,
    LARGEST_USUAL_CELLS = 2048,
    LARGEST_OBLIQUE_CELLS = 3072,
    LARGEST_EYE_CELLS = 4096,
    PLANES_AT_ONCE = 9
};
enum { LEAST_GRID_PIXELS = 3 };

static const oro_attr overlay_attrs[] = {
    ORO_CHILD_INPUT(overlay, in, ORO_HEIGHTMAP | ORO_GEOMETRY,
                    .doc = "Paths, points, cells, a mask or a mesh. A mesh's translucent parts are "
                           "water, and the others solid."),
    ORO_COLOR(
        overlay, color, NULL,
        .doc =
            "Its color. A mask or a river without one is water, and a solid has its material's."),
    ORO_FLOAT(overlay, width, NULL, .min = "0.5", .max = "50", .unit = "pixels",
              .doc =
                  "Of lines and dots, on a map up to 1200 pixels across. By default a path's own."),
    ORO_TEXT(overlay, kind, NULL,
             .doc = "Eye: what stands at points that have no \"kind\" of their own, such as pine, "
                    "oak, bush, rock or house. By default a post."),
};

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP,
              .doc = "The ground. A map also shows a mask or a measure, flat and with no sea."),
    ORO_INPUT("weights", ORO_LAYERS, .flags = ORO_OPTIONAL,
              .doc = "Layers, each shown in its own color or in one that suits its name."),
    ORO_INPUT("colors", ORO_LAYERS, .flags = ORO_OPTIONAL,
              .doc = "The ground's color. Where it is translucent, weights or palette show."),
    ORO_INPUT("water", ORO_HEIGHTMAP | ORO_MESH, .flags = ORO_OPTIONAL, .kind = ORO_KIND_MASK,
              .doc = "Rivers and lakes, as a mask or a mesh."),
    ORO_INPUT("paths", ORO_PATHS, .flags = ORO_OPTIONAL, .doc = "Rivers, roads and outlines."),
    ORO_INPUT("points", ORO_POINTS, .flags = ORO_OPTIONAL,
              .doc = "Places to mark with dots. From eye level they are trees, rocks or houses, by "
                     "their \"kind\" and \"size\"."),
    ORO_INPUT("bridges", ORO_MESH, .flags = ORO_OPTIONAL, .doc = "Decks, which cast shadows."),
    ORO_INPUT("roadway", ORO_MESH, .flags = ORO_OPTIONAL, .doc = "The surface of the roads."),
    ORO_TEXT(preview, file, NULL, .flags = ORO_REQUIRED, .doc = "The picture, such as map.png."),
    ORO_CHOICE(preview, view, "map", "map oblique eye",
               .doc = "From straight above, as a block of ground in perspective, or from eye "
                      "level, with sky and haze."),
    ORO_INT(preview, width, NULL, .min = "2", .max = "16385", .unit = "pixels",
            .slider = "256 4096",
            .doc = "Of the picture. By default a map has a pixel a sample, enlarged if it is small "
                   "and reduced if it is over 2049, and other views are at most 1600 wide."),
    ORO_INT(preview, height, NULL, .min = "2", .max = "16385", .unit = "pixels",
            .slider = "144 2304",
            .doc = "Of a picture that is no map. By default 9/16 of its width."),
    ORO_CHOICE(preview, palette, "natural", PALETTE_NAMES,
               .doc = "Colors by height, and the light to go with them: moon has no air."),
    ORO_BOOL(preview, sea, NULL,
             .doc =
                 "Whether to show a sea. By default it is shown if it or the world has a "
                 "sea-level, or if "
                 "there is land, the map's edge dips below 0 and the palette is not desert, moon "
                 "or gray."),
    ORO_DOUBLE(preview, sea_level, NULL, .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-500 2000",
               .doc = "The height of the sea; 0 if the world has none either."),
    ORO_FLOAT(preview, exaggeration, "1", .min = "0.001", .max = "10000", .slider = "0.5 5",
              .doc = "Scales heights."),
    ORO_FLOAT(preview, sun, NULL, .min = "-360", .max = "360", .unit = "degrees",
              .handle = ORO_HANDLE_DIRECTION,
              .doc = "Where the sun is, clockwise from north. By default north-west on a map, and "
                     "to the left in other views."),
    ORO_FLOAT(preview, sun_height, "32", .min = "1", .max = "90", .unit = "degrees",
              .doc = "The sun's angle above the horizon."),
    ORO_FLOAT(preview, shadows, "1", .min = "0", .max = "1", .doc = "Darkness of cast shadows."),
    ORO_FLOAT(preview, occlusion, "1", .min = "0", .max = "10", .slider = "0 3",
              .doc = "How much hollows are darkened, for seeing less of the sky."),
    ORO_FLOAT(preview, bedding, NULL, .min = "0", .max = "1",
              .doc =
                  "Beds and joints that are drawn on cliffs, where a map has too few samples for "
                  "them. By default 1, and 0 with the palettes moon, atlas and gray."),
    ORO_FLOAT(preview, grain, "0", .min = "0", .max = "1",
              .doc = "A fine texture on the ground, for detail that the heights lack."),
    ORO_BOOL(preview, scale_bar, NULL,
             .doc = "Whether to draw one; by default only on a map. In an oblique view it is true "
                    "across the middle. Pictures under 160 pixels wide have none."),
    ORO_FLOAT(preview, heading, "30", .min = "-360", .max = "360", .unit = "degrees",
              .handle = ORO_HANDLE_DIRECTION,
              .doc = "Oblique and eye: the direction of view, clockwise from north. An eye that "
                     "has a `focus` faces that."),
    ORO_FLOAT(preview, tilt, "30", .min = "5", .max = "90", .unit = "degrees",
              .doc = "Oblique: how steeply the view looks down."),
    ORO_FLOAT(preview, zoom, "1", .min = "0.1", .max = "100", .slider = "0.5 8",
              .doc = "Oblique: at 1 the whole block or island fits the picture."),
    ORO_NUMBERS(preview, focus, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .handle = ORO_HANDLE_PLACES,
                .doc = "Oblique and eye: the x and y of the place to put in the middle."),
    ORO_COLOR(preview, background, NULL,
              .doc = "Oblique: the color around the block. By default it is dark, except that the "
                     "sea around an island goes on for ever."),
    ORO_NUMBERS(preview, eye, NULL, .min_count = 2, .max_count = 2, .unit = "m",
                .handle = ORO_HANDLE_PLACES,
                .doc = "Eye: the x and y of the place to stand. By default the map's center."),
    ORO_DOUBLE(preview, eye_height, "1.7", .min = "0.01", .unit = "m", .slider = "1 500",
               .doc = "Eye: its height above the ground, the water or a bridge."),
    ORO_FLOAT(preview, pitch, NULL, .min = "-60", .max = "60", .unit = "degrees",
              .doc = "Eye: how far the view looks up. By default it is level, or aims at `focus`."),
    ORO_FLOAT(preview, field_of_view, "65", .min = "1", .max = "140", .unit = "degrees",
              .slider = "20 110",
              .doc = "Eye: the angle from the picture's left edge to its right."),
    ORO_DOUBLE(preview, visibility, NULL, .min = "1", .unit = "m", .slider = "1000 200000",
               .doc = "Eye: the distance at which haze hides all. By default 12 times the map's "
                      "side, from 40 to 300 km."),
    ORO_DOUBLE(
        preview, range, NULL, .above = "0", .unit = "m", .slider = "100 20000",
        .doc = "Eye: leaves out the ground that is farther east, west, north or south. Ground of "
               "more than 4096 cells across is shown coarser, so this keeps a large world sharp."),
    ORO_BOOL(preview, grid, NULL,
             .doc = "Map: draws lines at round coordinates, labeled with their x and y. By default "
                    "only if `grid-step` is given."),
    ORO_DOUBLE(preview, grid_step, NULL, .min = "0.001", .unit = "m", .slider = "10 5000",
               .doc = "Map: from one line of the grid to the next. By default a round length that "
                      "gives 5 to 12 lines."),
    ORO_CHILDREN(preview, overlay, overlay, overlay_attrs, .doc = "Something more to draw."),
};

/* Cells along the longer side, near to `wanted`, by a whole factor so that no moire appears. */
static double fitting_cells(double cells, double wanted)
{
    return cells > wanted ? ceil(cells / ceil(cells / wanted)) : cells * floor(wanted / cells);
}

/* Cells along the scene's longer side. */
static double scene_cells(const preview *p, const oro_grid *map)
{
    const double across = (double)(map->width - 1),
                 cells = oro_max(across, (double)(map->height - 1));
    if (p->view == VIEW_OBLIQUE) {
        /* A map's own detail is worth more cells than a smooth enlargement is. */
        const double enough = (double)p->width * p->zoom,
                     useful = oro_clamp(cells, enough, 1.3 * enough);
        return fitting_cells(cells,
                             oro_clamp(useful, 16, oro_max(LARGEST_OBLIQUE_CELLS, p->width)));
    }
    if (p->view == VIEW_EYE)
        return fitting_cells(cells,
                             oro_clamp(cells, oro_clamp(1.3 * p->width, 16, LARGEST_USUAL_CELLS),
                                       LARGEST_EYE_CELLS));
    if (p->width != ORO_ABSENT)
        return (p->width - 1) * cells / across;
    return fitting_cells(cells,
                         cells > 1024 ? LARGEST_USUAL_CELLS : oro_clamp(4 * cells, 256, 1024));
}

/* The part of the map that is in range of the eye. */
static oro_grid part_in_range(const preview *p, const oro_grid *map)
{
    if (p->view != VIEW_EYE || !oro_given(p->range))
        return *map;
    const double reach = p->range / map->spacing + 1;
    const double x = (p->eye.values[0] - map->origin_x) / map->spacing;
    const double y = (p->eye.values[1] - map->origin_y) / map->spacing;
    const int64_t west = (int64_t)oro_max(x - reach, 0), north = (int64_t)oro_max(y - reach, 0);
    return (oro_grid){.width = (int64_t)oro_min(x + reach + 1, (double)map->width) - west,
                      .height = (int64_t)oro_min(y + reach + 1, (double)map->height) - north,
                      .spacing = map->spacing,
                      .origin_x = oro_grid_x(map, west),
                      .origin_y = oro_grid_y(map, north)};
}

static oro_grid scene_grid(const preview *p, oro_node *node)
{
    const oro_grid part = part_in_range(p, &node->grid), *map = &part;
    const double across = (double)(map->width - 1), down = (double)(map->height - 1);
    const double ratio = oro_max(across, down) / scene_cells(p, map);
    if (down / ratio > LARGEST_SIDE)
        oro_fail(node,
                 "the picture would be %.0f pixels high, and the limit is %d; lower \"width\"",
                 down / ratio + 1, LARGEST_SIDE);
    return (oro_grid){.width = (int64_t)oro_max(across / ratio + 1.5, 2),
                      .height = (int64_t)oro_max(down / ratio + 1.5, 2),
                      .spacing = map->spacing * ratio,
                      .origin_x = map->origin_x,
                      .origin_y = map->origin_y};
}

static void place_eye(preview *p, oro_node *node)
{
    const box map = box_of_rect(&node->grid, oro_grid_rect(&node->grid));
    if (!p->eye.count) {
        double *center = oro_alloc(node, 2, sizeof *center);
        center[0] = (map.west + map.east) / 2;
        center[1] = (map.north + map.south) / 2;
        p->eye = (oro_numbers){center, 2};
    }
    const double x = p->eye.values[0], y = p->eye.values[1];
    if (!boxes_meet(map, (box){x, y, x, y}))
        oro_fail(node, "\"eye\" is at %g %g, outside the map, which spans %g %g to %g %g", x, y,
                 map.west, map.north, map.east, map.south);
    if (p->focus.count)
        p->heading =
            (float)(180 / ORO_PI * oro_atan2(p->focus.values[0] - x, y - p->focus.values[1]));
    if (!oro_given(p->visibility))
        p->visibility =
            oro_clamp(12 * oro_max(map.east - map.west, map.south - map.north), 4e4, 3e5);
    if (p->scale_bar == 1)
        oro_fail(node, "a view from eye level has no one scale; remove \"scale-bar\"");
}

static void fill_in_defaults(preview *p, const oro_grid *map)
{
    const int is_map = p->view == VIEW_MAP;
    if (!oro_given(p->sun))
        p->sun = is_map ? 315 : p->heading - 100;
    if (p->grid == ORO_ABSENT)
        p->grid = oro_given(p->grid_step);
    if (p->scale_bar == ORO_ABSENT)
        p->scale_bar = is_map;
    if (!is_map && p->width == ORO_ABSENT)
        p->width = (int32_t)oro_clamp(5 * (oro_max((double)map->width, (double)map->height) - 1),
                                      480, 1600);
    if (!is_map && p->height == ORO_ABSENT)
        p->height = (int32_t)oro_max(p->width * 9 / 16.0, 2);
}

/* What lies outside the map shows on it by its own width, or by that of the pen that marks it. */
static double reach_of(const preview *p, const oro_port *port, const oro_grid *grid)
{
    const overlay *children = p->overlay.items;
    double pen = WIDEST_USUAL_DOT;
    for (int64_t k = 0; k < p->overlay.count; k++)
        pen = oro_given(children[k].width) ? oro_max(pen, children[k].width) : pen;
    const scene sized = {.look = p, .width = (int32_t)grid->width, .height = (int32_t)grid->height};
    return pen * hairline(&sized) * grid->spacing +
           (port->type == ORO_PATHS ? port->largest / 2 : 0);
}

static void preview_prepare(void *self, oro_node *node)
{
    preview *p = self;
    const oro_port *colors = node->in[IN_COLORS];
    if (!oro_given(p->bedding))
        p->bedding = p->palette < PALETTE_MOON;
    if (colors->type &&
        (colors->kind == ORO_KIND_WEIGHTS || colors->channels < 3 || colors->channels > 4))
        oro_fail(node, "\"colors\" needs red, green and blue; give other layers as \"weights\"");
    if (p->view == VIEW_MAP && p->height != ORO_ABSENT)
        oro_fail(node, "a map's height follows from its \"width\"; remove \"height\"");
    if (p->view != VIEW_MAP && node->in[IN_GROUND]->kind == ORO_KIND_MASK &&
        !node->in[IN_GROUND]->is_number && p->exaggeration == 1)
        oro_fail(node, "this view needs heights in meters, but \"in\" is a mask, from 0 to 1; give "
                       "the <read> of a picture its range, as in range=\"0 600\", or give an "
                       "\"exaggeration\"");
    if (p->view == VIEW_EYE)
        place_eye(p, node);
    else if (p->eye.count)
        oro_fail(node, "\"eye\" needs view=\"eye\"");
    fill_in_defaults(p, &node->grid);

    const oro_grid grid = scene_grid(p, node);
    if (p->grid && p->view != VIEW_MAP)
        oro_fail(node, "only a map has a \"grid\"; remove it, or give view=\"map\"");
    if (p->grid && p->grid_step < LEAST_GRID_PIXELS * grid.spacing)
        oro_fail(node,
                 "a \"grid-step\" of %g m would hide the map under its lines; give %g or more",
                 p->grid_step, LEAST_GRID_PIXELS * grid.spacing);
    for (int32_t k = 0; k < node->in_count; k++) {
        if (node->in[k]->type & ORO_RASTER) {
            node->in[k]->access = ORO_IN_BUILD;
            node->in[k]->grid = grid;
        } else if (node->in[k]->type) {
            node->in[k]->reach = reach_of(p, node->in[k], &grid);
        }
    }
    const int64_t pixels = p->view != VIEW_MAP ? (int64_t)p->width * p->height : 0;
    const int64_t planes = PLANES_AT_ONCE + (p->view == VIEW_EYE);
    node->memory = (uint64_t)(planes * grid.width * grid.height + 3 * pixels) * sizeof(float);
    oro_find_writer(node, p->file, ORO_LAYERS);
    node->memory_advice = p->view == VIEW_EYE ? "give a smaller \"range\" or \"width\""
                          : p->zoom > 1       ? "give a smaller \"zoom\" or \"width\""
                                              : "give a smaller \"width\"";
    oro_declare_file(node, p->file, ORO_WRITES);
}

static oro_view read_picture(const oro_dataset *data, oro_node *node, oro_rect rect)
{
    const picture *from = data->context;
    const int64_t area = (int64_t)rect.width * rect.height;
    const oro_view view = {oro_scratch(node, 3 * area, sizeof(float)), rect.width, area};
    for (int32_t k = 0; k < 3; k++) {
        for (int32_t y = 0; y < rect.height; y++) {
            const float *in = from->rgb[k] + (rect.y + y) * from->width + rect.x;
            float *out = oro_view_row(&view, k, y);
            for (int32_t x = 0; x < rect.width; x++)
                out[x] = oro_clampf(in[x], 0, 1);
        }
    }
    return view;
}

static void save(const scene *s, picture *image, double cells_a_pixel)
{
    static const char *const names[] = {"r", "g", "b"};
    oro_dataset data = {.size = sizeof data,
                        .type = ORO_LAYERS,
                        .kind = ORO_KIND_COLOR,
                        .channels = 3,
                        .names = names,
                        .grid = s->grid,
                        .high = 1,
                        .georef = s->look->view == VIEW_MAP ? s->node->in[IN_GROUND]->georef : NULL,
                        .read = read_picture,
                        .context = image};
    data.grid.width = image->width;
    data.grid.height = image->height;
    data.grid.spacing *= cells_a_pixel;
    if (s->look->grid)
        draw_graticule(s, image);
    if (s->look->scale_bar)
        draw_scale_bar(s->node, image, data.grid.spacing);
    oro_write_file(s->node, s->look->file, &data);
}

static void preview_build(void *self, oro_node *node)
{
    const preview *p = self;
    const oro_grid grid = node->in[IN_GROUND]->grid;
    scene s = {.node = node,
               .look = p,
               .grid = grid,
               .width = (int32_t)grid.width,
               .height = (int32_t)grid.height};
    if (!oro_should_write(node, p->file))
        return;

    read_ground(&s);
    flood(&s);
    light(&s);
    raise_solids(&s);
    oro_progress(node, 0.5);
    cover_ground(&s);
    if (p->view == VIEW_EYE) {
        picture image = new_picture(node, p->width, p->height);
        draw_overlays(&s);
        draw_from_eye(&s, &image);
        save(&s, &image, 1);
        return;
    }
    shade(&s);
    oro_release(node, s.sun);
    oro_release(node, s.sky);
    oro_release(node, s.wet);
    draw_overlays(&s);
    develop_solids(&s);
    if (p->view == VIEW_MAP) {
        const lens above = {.origin = {0, s.height - 1, 0},
                            .ahead_y = -1,
                            .sin_tilt = 1,
                            .near_w = 1,
                            .scale = 1,
                            .middle = 0.5,
                            .horizon = 0.5};
        draw_solids_over(&s, above, &s.color);
        save(&s, &s.color, 1);
    } else {
        picture image = new_picture(node, p->width, p->height);
        save(&s, &image, draw_oblique(&s, &image));
    }
}

static const oro_node_type preview_node = ORO_NODE(
    preview, attrs, .name = "preview", .prepare = preview_prepare, .build = preview_build,
    .doc = "Writes a picture of the terrain, with hillshade, soft shadows, ambient occlusion and "
           "water. Its memory follows the picture's size and not the world's.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
               "<preview in=\"hills\" view=\"oblique\" file=\"example.png\"/>");

ORO_PLUGIN(&preview_node)
