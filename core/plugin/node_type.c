#include "plugin/node_type.h"

#include "base/sized.h"

static const oro_attr id_attr = {
    .name = "id", .role = ORO_ROLE_TEXT, .doc = "The name by which other nodes refer to this one."};
static const oro_attr if_attr = {
    .name = "if",
    .role = ORO_ROLE_BOOL,
    .doc = "False switches the node off. A filter then passes its main input on."};
static const oro_attr pinned_attr = {
    .name = "pinned",
    .role = ORO_ROLE_FILE,
    .doc = "The file, from \"orograph pin\", whose contents it gives in place of its results."};
static const oro_attr seed_attr = {
    .name = "seed",
    .role = ORO_ROLE_INT,
    .preset = "0",
    .doc = "Chooses another random result, together with the world's seed."};
static const oro_attr mask_attr =
    ORO_INPUT("mask", ORO_HEIGHTMAP, .flags = ORO_OPTIONAL,
              .doc = "Where the node acts: 0 keeps the input, 1 takes the result.");
static const oro_attr like_attr = {.name = "like",
                                   .role = ORO_ROLE_TEXT,
                                   .doc = "Works on the grid of another node, or of \"world\"."};
static const oro_attr grid_attrs[] = {
    {.name = "size",
     .role = ORO_ROLE_DOUBLE,
     .above = "0",
     .unit = "m",
     .doc = "The width of a grid of its own."},
    {.name = "samples",
     .role = ORO_ROLE_NUMBERS,
     .flags = ORO_WHOLE_NUMBERS,
     .max_count = 2,
     .doc = "Samples across a grid of its own, or across and down."},
    {.name = "origin",
     .role = ORO_ROLE_NUMBERS,
     .min_count = 2,
     .max_count = 2,
     .unit = "m",
     .doc = "The north-west corner of a grid of its own."},
};

const oro_attr *find_attr(const oro_attr *attrs, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (attrs[i].role != ORO_ROLE_OUTPUT && same(attrs[i].name, name))
            return &attrs[i];
    return NULL;
}

static const oro_attr *adopt_table(const oro_attr *rows, uint32_t count, uint32_t stride)
{
    oro_attr *copy = NEW_ARRAY(oro_attr, count);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(&copy[i], (const char *)rows + i * stride,
               stride < sizeof *copy ? stride : sizeof *copy);
        char *name = format("%s", copy[i].name);
        for (char *at = name; (at = strchr(at, '_'));)
            *at = '-';
        copy[i].name = name;
        if (copy[i].children)
            copy[i].children = adopt_table(copy[i].children, copy[i].child_count, stride);
    }
    return copy;
}

static bool takes_mask(const node_type *type)
{
    if (type->declared.flags & (ORO_NO_MASK | ORO_GENERATOR) || !type->inputs.count ||
        !type->outputs.count)
        return false;
    const oro_attr *in = type->inputs.items[0], *out = type->outputs.items[0];
    return in->types & out->types & ORO_HEIGHTMAP &&
           (out->kind == ORO_KIND_HEIGHT || out->kind == ORO_KIND_SAME);
}

static void offer(node_type *type, const oro_attr *attr)
{
    if (!find_attr(type->declared.attrs, type->declared.attr_count, attr->name))
        APPEND(type->host_attrs, attr);
}

static void add_host_attrs(node_type *type)
{
    bool reads_raster = false, needs_raster = false, makes_raster = false;
    for (size_t i = 0; i < type->inputs.count; i++) {
        const oro_attr *in = type->inputs.items[i];
        reads_raster |= (in->types & ORO_RASTER) != 0;
        needs_raster |= in->types & ORO_RASTER && !in->preset && !(in->flags & ORO_OPTIONAL);
    }
    for (size_t i = 0; i < type->outputs.count; i++)
        makes_raster |= (type->outputs.items[i]->types & ORO_RASTER) != 0;

    offer(type, &id_attr);
    offer(type, &if_attr);
    if (type->declared.flags & ORO_SEEDED)
        offer(type, &seed_attr);
    if (takes_mask(type))
        offer(type, &mask_attr);
    if (reads_raster || makes_raster)
        offer(type, &like_attr);
    for (size_t i = 0; makes_raster && !needs_raster && i < ORO_COUNT(grid_attrs); i++)
        offer(type, &grid_attrs[i]);
    if (type->outputs.count)
        offer(type, &pinned_attr);
}

static void list_ports(node_type *type)
{
    const oro_node_type *declared = &type->declared;
    for (uint32_t i = 0; i < declared->attr_count; i++) {
        if (declared->attrs[i].role == ORO_ROLE_INPUT)
            APPEND(type->inputs, &declared->attrs[i]);
        if (declared->attrs[i].role == ORO_ROLE_OUTPUT)
            APPEND(type->outputs, &declared->attrs[i]);
    }
}

static void append_all(attr_list *to, const attr_list *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        APPEND(*to, rows->items[i]);
}

static void describe(node_type *type, const char *family)
{
    const oro_node_type *declared = &type->declared;
    attr_list rows = {0};
    append_all(&rows, &type->inputs);
    for (uint32_t i = 0; i < declared->attr_count; i++)
        if (declared->attrs[i].role > ORO_ROLE_OUTPUT)
            APPEND(rows, &declared->attrs[i]);
    append_all(&rows, &type->host_attrs);
    append_all(&rows, &type->outputs);
    type->described = (orograph_type){.size = sizeof(orograph_type),
                                      .attr_stride = sizeof(oro_attr),
                                      .name = declared->name,
                                      .family = family,
                                      .doc = declared->doc,
                                      .example = declared->example,
                                      .rows = TERMINATED(rows),
                                      .host_rows = TERMINATED(type->host_attrs)};
}

const node_type *adopt_node_type(const oro_node_type *declared, struct module *owner,
                                 const char *family)
{
    node_type *type = NEW(node_type);
    oro_node_type *copy = &type->declared;
    copy_sized(copy, sizeof *copy, declared);
    copy->attrs = adopt_table(copy->attrs, copy->attr_count, copy->attr_stride);
    type->module = owner;
    list_ports(type);
    add_host_attrs(type);
    describe(type, family);
    return type;
}

const orograph_type *describe_table(const char *name, const char *doc, const oro_attr *rows,
                                    uint32_t count)
{
    node_type *type = NEW(node_type);
    type->declared = (oro_node_type){.name = name, .doc = doc, .attrs = rows, .attr_count = count};
    list_ports(type);
    describe(type, NULL);
    return &type->described;
}
