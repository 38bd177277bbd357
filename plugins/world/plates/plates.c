/* Continents and seas from moving plates. The large forms are made on a broad lattice, and hills
 * are added on finer ones. */
#include "world/plates/plates.h"

enum { HEIGHT, HARDNESS, BORDERS };
enum { HOME = 1 /* the purpose of its tile; the pyramid's have 0 */ };
enum { FORM_HEIGHT, FORM_RUGGEDNESS, FORM_HARDNESS, FORMS };

enum { TILE = 48 };

#define BROAD_CELL (1.0 / 128)
#define HILL_OCTAVES 4
#define USUAL_LAND 0.5f

typedef struct {
    double cell;
    float relief, land, sea_level;
} plates;

static const oro_attr attrs[] = {
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The ground and the sea floor."),
    ORO_OUTPUT("hardness", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK,
               .doc = "As `erode` takes it: soft in plains, and hard in ranges, most of all in old "
                      "ones."),
    ORO_OUTPUT("borders", ORO_PATHS,
               .doc = "The lines where plates meet, at the height of the sea. Their \"closing\" "
                      "is up to 2 where they collide, and down to -2 where they part."),
    ORO_DOUBLE(plates, cell, "500000", .min = "100", .max = "1e9", .unit = "m",
               .slider = "10000 3000000",
               .doc = "The width of a plate. A continent is two or three times that, and a range a "
                      "quarter."),
    ORO_FLOAT(plates, relief, NULL, .min = "0", .max = "1e6", .unit = "m", .slider = "200 8000",
              .doc = "About the height of the highest ranges, and the depth of the ocean. By "
                     "default 4,000 m for a cell of 500 km, and half that for an eighth of the "
                     "cell."),
    ORO_FLOAT(plates, land, "0.5", .min = "0", .max = "1",
              .doc = "About what share of the world is land."),
    ORO_FLOAT(plates, sea_level, "0", .flags = ORO_SEA_LEVEL, .unit = "m", .slider = "-200 1000",
              .doc = "The height of the coasts."),
};

static void prepare(void *self, oro_node *node)
{
    plates *p = self;
    require_lattice(node);
    if (!oro_given(p->relief))
        p->relief = (float)(4000 * oro_pow(p->cell / 500000, 1.0 / 3));
    node->out[BORDERS]->extent = ORO_EXTENT_AREA;
}

/* ---- Where 0 0 lies ---- */

typedef struct {
    float land, mountains; /* shares */
} neighborhood;

/* Of 9 by 9 samples that are `step` apart. */
static neighborhood look_around(const float *z, int64_t stride, int64_t step)
{
    enum { REACH = 4, COUNT = (2 * REACH + 1) * (2 * REACH + 1) };
    neighborhood seen = {0, 0};
    for (int64_t y = -REACH; y <= REACH; y++)
        for (int64_t x = -REACH; x <= REACH; x++) {
            seen.land += z[(y * stride + x) * step] > 0 ? 1.0f / COUNT : 0;
            seen.mountains += z[(y * stride + x) * step] > 0.45f ? 1.0f / COUNT : 0;
        }
    return seen;
}

/* A first look at a world must not find open sea or a bare plain. So 0 0 is put on the flank of
 * a range, not far from a coast. No attribute moves that place. */
static oro_bytes choose_home(oro_node *node, const void *context, oro_tile_id id)
{
    enum { CELLS_A_PLATE = 16, SIDE = 6 * CELLS_A_PLATE, RIM = CELLS_A_PLATE };
    (void)context, (void)id;
    const patch lattice = {.cell = 1.0 / CELLS_A_PLATE, .rect = {0, 0, SIDE, SIDE}};
    const patch height = raise_land(node, 1, USUAL_LAND, lattice).height;
    oro_point *home = oro_scratch(node, 1, sizeof *home);
    float least = INFINITY;
    for (int32_t y = RIM; y < SIDE - RIM; y++)
        for (int32_t x = RIM + y % 2; x < SIDE - RIM; x += 2) {
            const float *z = patch_row(&height, y) + x;
            float misfit = 10 * fabsf(*z - 0.22f);
            if (misfit >= least)
                continue;
            const neighborhood near = look_around(z, height.view.stride, 1),
                               far = look_around(z, height.view.stride, RIM / 4);
            const int64_t down = height.view.stride;
            const float beside = oro_maxf(oro_maxf(z[-1], z[1]), oro_maxf(z[-down], z[down]));
            misfit += 4 * oro_maxf(0.6f - beside, 0) + 4 * fabsf(far.land - 0.6f) +
                      2 * fabsf(near.land - 0.8f) + 5 * oro_maxf(0.25f - near.mountains, 0);
            if (misfit < least) {
                least = misfit;
                *home = (oro_point){patch_x(&lattice, x), patch_y(&lattice, y), 0};
            }
        }
    return (oro_bytes){home, sizeof *home};
}

/* The meters from the world's coordinates to the plates'. */
static oro_point find_home(const plates *p, oro_node *node)
{
    const oro_point *home = oro_tile(node, (oro_tile_id){.purpose = HOME}, choose_home, NULL).data;
    return (oro_point){home->x * p->cell, home->y * p->cell, p->sea_level};
}

/* ---- The land ---- */

static void make_forms(const void *self, oro_node *node, int32_t number, patch tile, patch *into)
{
    const plates *p = self;
    (void)number;
    const landmass made = raise_land(node, p->cell, p->land, tile);
    into[FORM_HEIGHT] = made.height;
    into[FORM_RUGGEDNESS] = made.ruggedness;
    into[FORM_HARDNESS] = made.hardness;
}

static patch add_hills(const plates *p, oro_node *node, const patch *forms, patch lattice)
{
    const patch height = patch_filter(node, forms[FORM_HEIGHT], lattice),
                ruggedness = patch_filter(node, forms[FORM_RUGGEDNESS], lattice);
    const patch hills = pyramid_noise(node, oro_hash(node->seed, SEED_HILLS),
                                      BROAD_CELL / 2 * p->cell, 0.52f, lattice);
    for (int32_t y = 0; y < lattice.rect.height; y++) {
        const float *hill = patch_row(&hills, y), *scale = patch_row(&ruggedness, y);
        float *restrict z = patch_row(&height, y);
        for (int32_t x = 0; x < lattice.rect.width; x++)
            z[x] += scale[x] * hill[x];
    }
    return height;
}

static void block(const void *self, const oro_block *b)
{
    const plates *p = self;
    oro_node *node = b->node;
    const oro_point home = find_home(p, node);
    patch samples = patch_of_block(b, (oro_view){0});
    samples.shift_x += home.x;
    samples.shift_y += home.y;

    const double finest = BROAD_CELL * p->cell / (1 << HILL_OCTAVES);
    const int32_t number = first_lattice(finest, 2, &node->grid);
    const patch shown = patch_around(samples, finest * oro_powi(2, number), 0);
    const bool has_hills = number < HILL_OCTAVES;
    patch forms[FORMS];
    pyramid_read(node, (pyramid){p, make_forms, FORMS, TILE}, has_hills ? HILL_OCTAVES : number,
                 has_hills ? patch_around(shown, BROAD_CELL * p->cell, 0) : shown, forms);
    if (node->out[HARDNESS]->wanted)
        show_lattice(b, HARDNESS, forms[FORM_HARDNESS], samples);
    if (!node->out[HEIGHT]->wanted)
        return;
    const patch height = has_hills ? add_hills(p, node, forms, shown) : forms[FORM_HEIGHT];
    for (int32_t y = 0; y < height.rect.height; y++) {
        float *z = patch_row(&height, y);
        for (int32_t x = 0; x < height.rect.width; x++)
            z[x] = p->sea_level + p->relief * z[x];
    }
    show_lattice(b, HEIGHT, height, samples);
}

static void build(void *self, oro_node *node)
{
    const plates *p = self;
    if (node->out[BORDERS]->wanted)
        node->out[BORDERS]->geometry = trace_borders(node, p->cell, find_home(p, node));
}

const oro_node_type plates_node = ORO_NODE(
    plates, attrs, .name = "plates", .flags = ORO_SEEDED | ORO_LOCAL | ORO_GENERATOR,
    .prepare = prepare, .build = build, .block = block,
    .doc = "Continents with shelves and plains, from plates that move. Ranges and arcs of islands "
           "rise where they meet, rifts open where they part, and old ranges lie worn inland.",
    .example = "<plates id=\"earth\" cell=\"2500\" relief=\"300\"/>\n"
               "<preview in=\"earth\" paths=\"earth.borders\" sea=\"true\" "
               "file=\"example.png\"/>\n");
