/* Binary glTF 2.0. Each part of the mesh is a named node, and the mesh's origin their translation.
 * The buffer holds one view for each attribute, which the parts share, then each part's indices,
 * then the images. */
#include "mesh/glb_images.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

#include <inttypes.h>
#include <orograph/math.h>
#include <stdbool.h>

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum { FILE_HEADER = 12, CHUNK_HEADER = 8, STANDARD_ATTRIBUTES = 5 };
enum { GL_LINEAR = 9729, GL_LINEAR_MIPMAP_LINEAR = 9987, GL_CLAMP_TO_EDGE = 33071 };

typedef struct {
    oro_field field; /* under its name in the file */
    bool is_srgb;
} attribute;

typedef struct {
    oro_part part;
    const uint32_t *indices;
    uint32_t lowest;      /* vertex, from which its indices count */
    int64_t vertex_count; /* from that one to the highest */
    int32_t index_size;
    float least[3], most[3];
} primitive;

typedef struct {
    const oro_mesh *mesh;
    attribute *attributes;
    primitive *primitives;
    int32_t attribute_count, primitive_count;
    glb_images images;
    bool is_divided;
    bool has_default_material; /* it follows the mesh's own */
} model;

static int64_t padded(int64_t bytes)
{
    return (bytes + 3) / 4 * 4;
}

static int64_t attribute_bytes(const model *m, int32_t index)
{
    return m->mesh->vertex_count * m->attributes[index].field.components * 4;
}

static int64_t index_bytes(const primitive *p)
{
    return padded(3 * p->part.count * p->index_size);
}

static float linear_from_srgb(float value)
{
    const float v = oro_clampf(value, 0, 1);
    return v <= 0.04045f ? v / 12.92f
           : v == 1      ? 1
                         : oro_minf(oro_powf((v + 0.055f) / 1.055f, 2.4f), 1);
}

static void list_attributes(oro_node *node, model *m)
{
    const oro_mesh *mesh = m->mesh;
    const attribute standard[STANDARD_ATTRIBUTES] = {
        {{"POSITION", ORO_FIELD_FLOAT, 3, mesh->positions}, false},
        {{"NORMAL", ORO_FIELD_FLOAT, 3, m->images.normals}, false},
        {{"TANGENT", ORO_FIELD_FLOAT, 4, m->images.tangents}, false},
        {{"TEXCOORD_0", ORO_FIELD_FLOAT, 2, m->images.uvs}, false},
        {{"COLOR_0", ORO_FIELD_FLOAT, 4, mesh->colors}, true},
    };
    m->attributes = oro_scratch(node, STANDARD_ATTRIBUTES + mesh->field_count, sizeof(attribute));
    for (int32_t i = 0; i < STANDARD_ATTRIBUTES; i++)
        if (standard[i].field.values)
            m->attributes[m->attribute_count++] = standard[i];
    const field_list fields = list_number_fields(node, mesh, true, "");
    for (int32_t i = 0; i < fields.count; i++) {
        attribute custom = {fields.items[i], false};
        custom.field.name = oro_format(node, "_%s", custom.field.name);
        m->attributes[m->attribute_count++] = custom;
    }
}

static void measure_primitive(oro_node *node, void *context, int64_t index)
{
    (void)node;
    const model *m = context;
    primitive *p = &m->primitives[index];
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (int64_t i = 0; i < 3 * p->part.count; i++) {
        lowest = p->indices[i] < lowest ? p->indices[i] : lowest;
        highest = p->indices[i] > highest ? p->indices[i] : highest;
    }
    p->lowest = lowest;
    p->vertex_count = (int64_t)highest - lowest + 1;
    p->index_size = highest - lowest < UINT16_MAX ? 2 : 4; /* 65535 would restart the primitive */
    find_bounds(m->mesh->positions + 3 * (int64_t)lowest, p->vertex_count, p->least, p->most);
}

static model plan_model(oro_node *node, const oro_mesh *mesh)
{
    const part_list parts = list_parts(node, mesh);
    model m = {.mesh = mesh, .primitive_count = parts.count, .is_divided = parts.is_divided};
    m.primitives = oro_scratch(node, parts.count, sizeof(primitive));
    for (int32_t i = 0; i < parts.count; i++) {
        const oro_part part = parts.items[i];
        m.primitives[i] = (primitive){.part = part, .indices = mesh->indices + 3 * part.first};
        m.has_default_material |= part.material < 0;
    }
    oro_parallel(node, parts.count, measure_primitive, &m);
    m.images = encode_images(node, mesh, parts);
    if (parts.count > 0)
        list_attributes(node, &m);
    return m;
}

static const char *comma(int64_t index)
{
    return index > 0 ? "," : "";
}

static void put_array(page *out, const char *key, const double *values, int32_t count)
{
    put_format(out, "\"%s\":[", key);
    for (int32_t i = 0; i < count; i++) {
        put_text(out, comma(i));
        put_number(out, values[i]);
    }
    put_char(out, ']');
}

static void put_nodes(page *out, const model *m)
{
    const oro_point origin = m->mesh->origin;
    put_text(out, ",\"scene\":0,\"scenes\":[{\"nodes\":[");
    for (int32_t i = 0; i < m->primitive_count; i++)
        put_format(out, "%s%" PRId32, comma(i), i);
    put_text(out, "]}],\"nodes\":[");
    for (int32_t i = 0; i < m->primitive_count; i++) {
        put_format(out, "%s{\"mesh\":%" PRId32 ",\"name\":", comma(i), i);
        put_json(out, part_name(out->node, m->mesh, &m->primitives[i].part, m->is_divided));
        put_char(out, ',');
        put_array(out, "translation", (double[]){origin.x, origin.z, origin.y}, 3);
        put_char(out, '}');
    }
    put_char(out, ']');
}

/* Each primitive has an accessor for each attribute, then one for its indices. */
static void put_meshes(page *out, const model *m)
{
    int64_t accessor = 0;
    put_text(out, ",\"meshes\":[");
    for (int32_t i = 0; i < m->primitive_count; i++) {
        const int32_t material = m->primitives[i].part.material;
        put_format(out, "%s{\"primitives\":[{\"attributes\":{", comma(i));
        for (int32_t a = 0; a < m->attribute_count; a++)
            put_format(out, "%s\"%s\":%" PRId64, comma(a), m->attributes[a].field.name, accessor++);
        put_format(out, "},\"indices\":%" PRId64 ",\"material\":%" PRId32 "}]}", accessor++,
                   material < 0 ? m->mesh->material_count : material);
    }
    put_char(out, ']');
}

static void put_texture(page *out, const char *key, int32_t image)
{
    if (image >= 0)
        put_format(out, ",\"%s\":{\"index\":%" PRId32 "}", key, image);
}

static void put_material(page *out, const model *m, const oro_material *material, int32_t number)
{
    const oro_color c = material->color;
    const float factors[4] = {linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b),
                              oro_clampf(c.a, 0, 1)};
    put_text(out, "{\"name\":");
    put_json(out, material->name);
    if (c.a < 1)
        put_text(out, ",\"alphaMode\":\"BLEND\",\"doubleSided\":true");
    put_texture(out, "normalTexture", find_image(&m->images, number, ORO_TEXTURE_NORMAL));
    put_text(out, ",\"pbrMetallicRoughness\":{\"baseColorFactor\":[");
    for (int32_t i = 0; i < 4; i++) {
        put_text(out, comma(i));
        put_rounded(out, factors[i], 6);
    }
    put_text(out, "],\"metallicFactor\":");
    put_rounded(out, oro_clampf(material->metalness, 0, 1), 6);
    put_text(out, ",\"roughnessFactor\":");
    put_rounded(out, oro_clampf(material->roughness, 0, 1), 6);
    put_texture(out, "baseColorTexture", find_image(&m->images, number, ORO_TEXTURE_COLOR));
    put_text(out, "}}");
}

/* glTF's own default is metal, so ground needs one of ours. Vertex colors multiply it. */
static void put_materials(page *out, const model *m)
{
    const oro_material ground = default_material(m->mesh->colors != NULL);
    put_text(out, ",\"materials\":[");
    for (int32_t i = 0; i < m->mesh->material_count; i++) {
        put_text(out, comma(i));
        put_material(out, m, &m->mesh->materials[i], i);
    }
    if (m->has_default_material) {
        put_text(out, comma(m->mesh->material_count));
        put_material(out, m, &ground, -1);
    }
    put_char(out, ']');
}

/* Image i is texture i, and its view follows those of the geometry. */
static void put_images(page *out, const model *m)
{
    if (!m->images.count)
        return;
    put_format(out, ",\"samplers\":[{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}]",
               GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE);
    put_text(out, ",\"textures\":[");
    for (int32_t i = 0; i < m->images.count; i++)
        put_format(out, "%s{\"sampler\":0,\"source\":%" PRId32 "}", comma(i), i);
    put_text(out, "],\"images\":[");
    for (int32_t i = 0; i < m->images.count; i++)
        put_format(out, "%s{\"mimeType\":\"image/png\",\"bufferView\":%" PRId32 "}", comma(i),
                   m->attribute_count + m->primitive_count + i);
    put_char(out, ']');
}

static void put_accessors(page *out, const model *m)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    put_text(out, ",\"accessors\":[");
    for (int32_t i = 0; i < m->primitive_count; i++) {
        const primitive *p = &m->primitives[i];
        put_text(out, comma(i));
        for (int32_t a = 0; a < m->attribute_count; a++) {
            const int32_t components = m->attributes[a].field.components;
            put_format(out,
                       "{\"bufferView\":%" PRId32 ",\"byteOffset\":%" PRId64
                       ",\"componentType\":%d,\"count\":%" PRId64 ",\"type\":\"%s\"",
                       a, (int64_t)p->lowest * components * 4, GL_FLOAT, p->vertex_count,
                       shapes[components - 1]);
            if (a == 0) {
                put_char(out, ',');
                put_array(out, "min", (double[]){p->least[0], p->least[1], p->least[2]}, 3);
                put_char(out, ',');
                put_array(out, "max", (double[]){p->most[0], p->most[1], p->most[2]}, 3);
            }
            put_text(out, "},");
        }
        put_format(out,
                   "{\"bufferView\":%" PRId32 ",\"componentType\":%d,\"count\":%" PRId64
                   ",\"type\":\"SCALAR\"}",
                   m->attribute_count + i, p->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   3 * p->part.count);
    }
    put_char(out, ']');
}

/* Returns the length of the buffer. */
static int64_t put_views(page *out, const model *m)
{
    int64_t offset = 0;
    put_text(out, ",\"bufferViews\":[");
    for (int32_t i = 0; i < m->attribute_count + m->primitive_count; i++) {
        const bool holds_indices = i >= m->attribute_count;
        const int64_t length = holds_indices ? index_bytes(&m->primitives[i - m->attribute_count])
                                             : attribute_bytes(m, i);
        put_format(
            out,
            "%s{\"buffer\":0,\"byteOffset\":%" PRId64 ",\"byteLength\":%" PRId64 ",\"target\":%d",
            comma(i), offset, length, holds_indices ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
        if (!holds_indices)
            put_format(out, ",\"byteStride\":%" PRId32, m->attributes[i].field.components * 4);
        put_char(out, '}');
        offset += length;
    }
    for (int32_t i = 0; i < m->images.count; i++) {
        put_format(out, ",{\"buffer\":0,\"byteOffset\":%" PRId64 ",\"byteLength\":%" PRId64 "}",
                   offset, m->images.items[i].size);
        offset += padded(m->images.items[i].size);
    }
    put_format(out, "],\"buffers\":[{\"byteLength\":%" PRId64 "}]", offset);
    return offset;
}

/* Returns the length of the buffer. glTF forbids empty arrays, so an empty mesh has none. */
static int64_t put_description(page *out, const model *m)
{
    int64_t buffer_length = 0;
    put_text(out, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"orograph\"}");
    if (m->primitive_count > 0) {
        put_nodes(out, m);
        put_meshes(out, m);
        put_materials(out, m);
        put_images(out, m);
        put_accessors(out, m);
        buffer_length = put_views(out, m);
    } else {
        put_text(out, ",\"scene\":0,\"scenes\":[{}]");
    }
    put_char(out, '}');
    while (out->length % 4)
        put_char(out, ' ');
    return buffer_length;
}

static void put_vertex(page *out, const void *context, int64_t vertex)
{
    const attribute *a = context;
    for (int32_t c = 0; c < a->field.components; c++) {
        const float value = to_float(field_number(&a->field, vertex * a->field.components + c));
        put_float32(out, a->is_srgb && c < 3 ? linear_from_srgb(value) : value);
    }
}

static void put_triangle(page *out, const void *context, int64_t triangle)
{
    const primitive *p = context;
    for (int32_t k = 0; k < 3; k++) {
        const uint32_t index = p->indices[3 * triangle + k] - p->lowest;
        if (p->index_size == 2)
            put_little(out, index, 2);
        else
            put_little(out, index, 4);
    }
}

static void write_buffer(oro_node *node, oro_stream *stream, const model *m)
{
    for (int32_t a = 0; a < m->attribute_count; a++)
        write_records(node, stream, m->mesh->vertex_count, put_vertex, &m->attributes[a]);
    for (const primitive *p = m->primitives; p < m->primitives + m->primitive_count; p++) {
        write_records(node, stream, p->part.count, put_triangle, p);
        if (index_bytes(p) > 3 * p->part.count * p->index_size)
            oro_append(node, stream, "\0", 2);
    }
    for (int32_t i = 0; i < m->images.count; i++) {
        const glb_image *image = &m->images.items[i];
        oro_append(node, stream, image->bytes, image->size);
        oro_append(node, stream, "\0\0", padded(image->size) - image->size);
        oro_release(node, image->bytes);
    }
}

static void write_glb(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    const model m = plan_model(node, data->geometry);
    page json = {.node = node}, header = {.node = node};
    const int64_t buffer_length = put_description(&json, &m);
    const int64_t total = FILE_HEADER + CHUNK_HEADER + json.length +
                          (buffer_length > 0 ? CHUNK_HEADER + buffer_length : 0);
    if (total > UINT32_MAX)
        oro_fail(node,
                 "the mesh needs %.1f GiB, but a GLB file ends at 4 GiB; give triangulate a "
                 "\"max-error\", or a \"tile\" and a file name with %%x and %%y",
                 (double)total / (1 << 30));

    put_text(&header, "glTF");
    put_little(&header, 2, 4);
    put_little(&header, (uint64_t)total, 4);
    put_little(&header, (uint64_t)json.length, 4);
    put_text(&header, "JSON");
    page_flush(&header, stream);
    page_flush(&json, stream);
    if (buffer_length == 0)
        return;
    put_little(&header, (uint64_t)buffer_length, 4);
    put_bytes(&header, "BIN", 4);
    page_flush(&header, stream);
    write_buffer(node, stream, &m);
}

const oro_codec glb_codec =
    ORO_CODEC(.name = "GLB", .extensions = "glb", .writes = ORO_MESH, .write = write_glb,
              .doc = "Binary glTF 2.0, Y up, with materials and textures. Weights and other values "
                     "of a vertex "
                     "become attributes such as _SAND.");
