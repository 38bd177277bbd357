// A whole-map node, in C++: the shadow of a sun in the west, which may fall from any distance.
#include <orograph/math.h>
#include <orograph/plugin.h>

#include <algorithm>

namespace
{

struct shadow {
    double sun;
};

const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .access = ORO_WHOLE, .doc = "The ground."),
    ORO_OUTPUT("shade", ORO_HEIGHTMAP, .kind = ORO_KIND_MASK, .doc = "1 in shadow, 0 in the sun."),
    ORO_DOUBLE(shadow, sun, "10", .min = "0", .max = "89", .unit = "degrees",
               .doc = "The sun's height."),
};

struct sweep {
    double drop; // of a ray, from one sample to the next
    float *shade;
};

void prepare(void *, oro_node *node)
{
    node->memory = static_cast<uint64_t>(node->grid.width * node->grid.height) * sizeof(float);
}

void shade_row(oro_node *node, void *context, int64_t y)
{
    const auto &rays = *static_cast<const sweep *>(context);
    const int64_t width = node->grid.width;
    const float *ground = node->in[0]->samples + y * width;
    double ray = ground[0];
    for (int64_t x = 0; x < width; x++) {
        rays.shade[y * width + x] = ground[x] < ray ? 1 : 0;
        ray = std::max<double>(ray, ground[x]) - rays.drop;
    }
}

void build(void *self, oro_node *node)
{
    const double turns = static_cast<const shadow *>(self)->sun / 360;
    sweep rays = {
        node->grid.spacing * oro_sin_turns(turns) / oro_cos_turns(turns),
        static_cast<float *>(oro_alloc(node, node->grid.width * node->grid.height, sizeof(float)))};
    oro_parallel(node, node->grid.height, shade_row, &rays);
    node->out[0]->samples = rays.shade;
}

const oro_node_type shadow_node = ORO_NODE(
    shadow, attrs, .name = "acme.shadow", .prepare = prepare, .build = build,
    .doc = "Marks the ground that a sun in the west does not reach.",
    .example = "<perlin id='n'/>\n<acme.shadow id='s' in='n'/>\n<stats in='s' file='s.json'/>");

} // namespace

ORO_PLUGIN(&shadow_node)
