/* Binary glTF 2.0, a module of its own for the sake of its libraries. */
#include "common/bytes.h"
#include "mesh/glb/model.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

enum { FILE_HEADER = 12, CHUNK_HEADER = 8, STANDARD_ATTRIBUTES = 5 };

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

static void put_vertex(byte_buffer *out, const void *context, int64_t vertex)
{
    const attribute *a = context;
    for (int32_t c = 0; c < a->field.components; c++) {
        const float value = to_float(field_number(&a->field, vertex * a->field.components + c));
        put_float32(out, a->is_srgb && c < 3 ? linear_from_srgb(value) : value);
    }
}

static void put_triangle(byte_buffer *out, const void *context, int64_t triangle)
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

/* Most arrays are in memory just as the file has them. */
static void write_attribute(oro_node *node, oro_stream *stream, const model *m, int32_t index)
{
    const attribute *a = &m->attributes[index];
    if (a->field.type == ORO_FIELD_FLOAT && !a->is_srgb && !CPU_IS_BIG_ENDIAN)
        oro_append(node, stream, a->field.values, attribute_bytes(m, index));
    else
        write_records(node, stream, m->mesh->vertex_count, put_vertex, a);
}

static void write_indices(oro_node *node, oro_stream *stream, const primitive *p)
{
    const int64_t size = 3 * p->part.count * p->index_size;
    if (p->index_size == 4 && p->lowest == 0 && !CPU_IS_BIG_ENDIAN)
        oro_append(node, stream, p->indices, size);
    else
        write_records(node, stream, p->part.count, put_triangle, p);
    oro_append(node, stream, "\0", padded(size) - size);
}

static void write_buffer(oro_node *node, oro_stream *stream, const model *m)
{
    for (int32_t a = 0; a < m->attribute_count; a++)
        write_attribute(node, stream, m, a);
    for (int32_t i = 0; i < m->primitive_count; i++)
        write_indices(node, stream, &m->primitives[i]);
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
    int64_t buffer_length = 0;
    const oro_bytes json = describe_model(node, &m, &buffer_length);
    const int64_t json_length = padded((int64_t)json.size);
    const int64_t total = FILE_HEADER + CHUNK_HEADER + json_length +
                          (buffer_length > 0 ? CHUNK_HEADER + buffer_length : 0);
    if (total > UINT32_MAX)
        oro_fail(node,
                 "the mesh needs %.1f GiB, but a GLB file ends at 4 GiB; give triangulate a "
                 "\"max-error\", or a \"tile\" and a file name with %%x and %%y",
                 (double)total / (1 << 30));

    byte_buffer front = {.node = node};
    put_text(&front, "glTF");
    put_little(&front, 2, 4);
    put_little(&front, (uint64_t)total, 4);
    put_little(&front, (uint64_t)json_length, 4);
    put_text(&front, "JSON");
    put_bytes(&front, json.data, (int64_t)json.size);
    put_bytes(&front, "   ", json_length - (int64_t)json.size);
    if (buffer_length > 0) {
        put_little(&front, (uint64_t)buffer_length, 4);
        put_bytes(&front, "BIN", 4);
    }
    buffer_flush(&front, stream);
    write_buffer(node, stream, &m);
}

static const oro_codec glb_codec =
    ORO_CODEC(.name = "GLB", .extensions = "glb", .writes = ORO_MESH, .write = write_glb,
              .doc = "Binary glTF 2.0, Y up, with materials and textures. Weights and other values "
                     "of a vertex become attributes such as _SAND.");

ORO_CODECS(&glb_codec)
