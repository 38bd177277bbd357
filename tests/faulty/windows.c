/* Nodes that each break one promise about windows, levels or keys. */
#include <orograph/plugin.h>

typedef struct {
    float amount;
} settings;

static const oro_attr filter_attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "Anything."),
    ORO_INPUT("at", ORO_POINTS, .flags = ORO_OPTIONAL, .doc = "Anything."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Something wrong."),
    ORO_FLOAT(settings, amount, "1", .doc = "Anything."),
};

static const oro_attr point_attrs[] = {ORO_OUTPUT("points", ORO_POINTS, .doc = "Something wrong.")};

static void by_index(const void *self, const oro_row *row)
{
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = ((const settings *)self)->amount * (float)(row->x + i);
}

static void by_amount(const void *self, const oro_row *row)
{
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = ((const settings *)self)->amount;
}

static void say_nothing(const void *self, oro_node *node, const oro_rect *rect, oro_key *key)
{
    (void)self, (void)node, (void)rect, (void)key;
}

static void from_afar(const void *self, const oro_row *row)
{
    (void)self;
    memcpy(row->out[0], oro_read(row->node, 0, (oro_rect){row->x, row->y + 9, row->count, 1}).data,
           (size_t)row->count * sizeof(float));
}

static void reach_little(void *self, oro_node *node)
{
    (void)self;
    node->in[1]->reach = 1;
}

static void count_points(const void *self, const oro_row *row)
{
    (void)self;
    by_amount(&(settings){(float)((const oro_points *)row->node->in[1]->geometry)->count}, row);
}

static void work_by_area(void *self, oro_node *node)
{
    (void)self;
    node->out[0]->extent = ORO_EXTENT_AREA;
}

static void follow_area(void *self, oro_node *node)
{
    (void)self;
    oro_point *corner = oro_alloc(node, 1, sizeof *corner);
    corner->x = node->area.west > 0 ? node->area.west : 0;
    oro_points *points = oro_alloc(node, 1, sizeof *points);
    *points = (oro_points){.size = sizeof *points, .count = 1, .points = corner};
    node->out[0]->geometry = points;
}

#define FAULTY(its_name, table, inputs, ...)                                                       \
    static const oro_node_type its_name##_node =                                                   \
        ORO_NODE(settings, table, .name = "faulty." #its_name, .doc = "For a test.",               \
                 .example = "<perlin id='n'/><scatter id='s'/><faulty." #its_name " " inputs "/>", \
                 __VA_ARGS__)

FAULTY(indexed, filter_attrs, "in='n'", .flags = ORO_LOCAL, .row = by_index);
FAULTY(forgetful, filter_attrs, "in='n'", .flags = ORO_LOCAL, .row = by_amount,
       .describe = say_nothing);
FAULTY(roving, filter_attrs, "in='n'", .flags = ORO_LOCAL, .row = from_afar);
FAULTY(shortsighted, filter_attrs, "in='n' at='s'", .prepare = reach_little, .row = count_points);
FAULTY(fickle, point_attrs, "", .prepare = work_by_area, .build = follow_area);

ORO_PLUGIN(&indexed_node, &forgetful_node, &roving_node, &shortsighted_node, &fickle_node)
