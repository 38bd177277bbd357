/* A tangent-space normal map of the ground. */
#include <math.h>
#include <orograph/kit/gradient.h>

typedef struct {
    int32_t convention;
    float strength;
} normals;

enum { OPENGL, DIRECTX };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .flags = ORO_IN_METERS, .halo = 1, .doc = "The ground."),
    ORO_OUTPUT(
        "normals", ORO_LAYERS, .kind = ORO_KIND_NORMAL,
        .doc = "Unit vectors: x is east and z is up. Between them is y, or for directx y_south."),
    ORO_CHOICE(normals, convention, "opengl", "opengl directx",
               .doc = "Whether y is north (opengl: Blender, Godot, Unity, glTF) or south (directx: "
                      "Unreal)."),
    ORO_FLOAT(normals, strength, "1", .min = "0", .max = "1000", .doc = "Scales every slope."),
};

static void normals_prepare(void *self, oro_node *node)
{
    static const char *const names[][3] = {
        [OPENGL] = {"x", "y", "z"}, [DIRECTX] = {"x", "y_south", "z"}};
    node->out[0]->channels = 3;
    node->out[0]->names = names[((const normals *)self)->convention];
}

static void normals_row(const normals *n, gradient rise, int32_t count, float *restrict x,
                        float *restrict y, float *restrict z)
{
    const float x_scale = -n->strength;
    const float y_scale = n->convention == OPENGL ? n->strength : -n->strength;
    for (int32_t i = 0; i < count; i++) {
        const float lean_x = rise.east[i] * x_scale, lean_y = rise.south[i] * y_scale;
        z[i] = 1 / sqrtf(lean_x * lean_x + lean_y * lean_y + 1);
        x[i] = lean_x * z[i];
        y[i] = lean_y * z[i];
    }
}

static void normals_block(const void *self, const oro_block *block)
{
    const gradient rise = gradient_for(block);
    for (int32_t y = 0; y < block->rect.height; y++) {
        gradient_row(block, y, rise);
        normals_row(self, rise, block->rect.width, oro_view_row(block->out, 0, y),
                    oro_view_row(block->out, 1, y), oro_view_row(block->out, 2, y));
    }
}

const oro_node_type normals_node = ORO_NODE(
    normals, attrs, .name = "normals", .flags = ORO_LOCAL, .prepare = normals_prepare,
    .block = normals_block, .doc = "A normal map of the ground.",
    .example = "<perlin id=\"hills\" wavelength=\"3000\" amplitude=\"700\"/>\n"
               "<normals id=\"bumps\" in=\"hills\"/>\n"
               "<write in=\"bumps\" file=\"normals.png\"/>\n"
               "<preview in=\"hills\" colors=\"bumps\" sea=\"false\" file=\"example.png\"/>");
