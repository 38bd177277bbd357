/* What the nodes and formats for meshes share. */
#ifndef MESH_MESH_H
#define MESH_MESH_H

#include <float.h>
#include <math.h>
#include <orograph/plugin.h>
#include <stdbool.h>

/* What formats call the material of a part that has none. */
#define DEFAULT_MATERIAL "ground"

/* White if colors or a texture will multiply it, and otherwise clay. */
static inline oro_material default_material(bool is_colored)
{
    const oro_color white = {1, 1, 1, 1}, clay = {0.66f, 0.63f, 0.57f, 1};
    return (oro_material){DEFAULT_MATERIAL, is_colored ? white : clay, 1, 0};
}

extern const oro_node_type triangulate_node, merge_node;
extern const oro_codec obj_codec, ply_codec, stl_codec;

typedef struct {
    oro_part *items;
    int32_t count;
    bool is_divided; /* into tiles or levels */
} part_list;

/* A mesh's parts in scratch memory, without empty ones, and with like neighbors joined. */
part_list list_parts(oro_node *node, const oro_mesh *mesh);

/* Sets the normal of each vertex of these triangles to their mean there, weighted by area. */
void smooth_normals(const float *positions, const uint32_t *indices, int64_t triangle_count,
                    float *normals);

/* Scales a vector to length 1. One without a length points up. */
static inline void set_normal(float *normal, double x, double up, double y)
{
    const double length = sqrt(x * x + up * up + y * y);
    const bool usable = length > 1e-150 && length < 1e150;
    const double scale = usable ? 1 / length : 0;
    normal[0] = usable ? (float)(x * scale) : 0;
    normal[1] = usable ? (float)(up * scale) : 1;
    normal[2] = usable ? (float)(y * scale) : 0;
}

/* The box around one or more positions. */
void find_bounds(const float *positions, int64_t count, float *least, float *most);

/* A name in scratch memory, with an underscore for each space or other ASCII sign. */
char *plain_name(oro_node *node, const char *name);

/* A part's material, followed by its tile and level if the file holds several. */
const char *part_name(oro_node *node, const oro_mesh *mesh, const oro_part *part, bool is_divided);

typedef struct {
    oro_field *items;
    int32_t count;
} field_list;

/* The fields that hold numbers, renamed to distinct ASCII words. `reserved` lists words to avoid,
 * each between spaces. */
field_list list_number_fields(oro_node *node, const oro_mesh *mesh, bool in_capitals,
                              const char *reserved);

static inline float to_float(double value)
{
    return value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : (float)value;
}

#endif
