/* A GLB's JSON. Each part of the mesh is a named node, and the mesh's origin their translation. */
#include "common/json.h"
#include "mesh/glb/model.h"

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum { GL_LINEAR = 9729, GL_LINEAR_MIPMAP_LINEAR = 9987, GL_CLAMP_TO_EDGE = 33071 };

typedef struct {
    oro_node *node;
    json_t *root;
    int64_t buffer_length; /* of the views so far */
} document;

/* Adds to one of the root's arrays, which glTF forbids to be empty. Returns the item's index. */
static int enlist(const document *d, const char *key, json_t *item)
{
    json_t *list = json_object_get(d->root, key);
    if (list)
        add_item(d->node, list, item);
    else
        list = add_member(d->node, d->root, key, json_pack("[o]", item));
    return (int)json_array_size(list) - 1;
}

static json_t *json_of_floats(const float *values)
{
    return json_of_doubles((double[]){values[0], values[1], values[2]}, 3);
}

/* A target or stride of 0 is left out. */
static int add_view(document *d, int64_t length, int target, int stride)
{
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)d->buffer_length,
                             "byteLength", (json_int_t)length);
    const int index = enlist(d, "bufferViews", view);
    if (target)
        add_member(d->node, view, "target", json_integer(target));
    if (stride)
        add_member(d->node, view, "byteStride", json_integer(stride));
    d->buffer_length += padded(length);
    return index;
}

static json_t *accessor_of(int view, int64_t offset, int type, int64_t count, int32_t components)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return json_pack("{si sI si sI ss}", "bufferView", view, "byteOffset", (json_int_t)offset,
                     "componentType", type, "count", (json_int_t)count, "type",
                     shapes[components - 1]);
}

static void add_attributes(document *d, const model *m, const primitive *p, json_t *attributes)
{
    for (int32_t a = 0; a < m->attribute_count; a++) {
        const oro_field *field = &m->attributes[a].field;
        json_t *accessor = accessor_of(a, (int64_t)p->lowest * field->components * 4, GL_FLOAT,
                                       p->vertex_count, field->components);
        add_member(d->node, attributes, field->name,
                   json_integer(enlist(d, "accessors", accessor)));
        if (a == 0) {
            add_member(d->node, accessor, "min", json_of_floats(p->least));
            add_member(d->node, accessor, "max", json_of_floats(p->most));
        }
    }
}

/* Returns the index of its node. */
static int add_primitive(document *d, const model *m, const primitive *p)
{
    const oro_point origin = m->mesh->origin;
    const char *name = part_name(d->node, m->mesh, &p->part, m->is_divided);
    json_t *drawn = json_pack("{si}", "material",
                              p->part.material < 0 ? m->mesh->material_count : p->part.material);
    const int mesh = enlist(d, "meshes", json_pack("{s[o]}", "primitives", drawn));
    add_attributes(d, m, p, add_member(d->node, drawn, "attributes", json_object()));
    const int view = add_view(d, index_bytes(p), GL_ELEMENT_ARRAY_BUFFER, 0);
    json_t *indices = accessor_of(view, 0, p->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                                  3 * p->part.count, 1);
    add_member(d->node, drawn, "indices", json_integer(enlist(d, "accessors", indices)));
    return enlist(d, "nodes",
                  json_pack("{si ss so}", "mesh", mesh, "name", name, "translation",
                            json_of_doubles((double[]){origin.x, origin.z, origin.y}, 3)));
}

static void refer_to_texture(const document *d, json_t *owner, const char *key, int32_t image)
{
    if (image >= 0)
        add_member(d->node, owner, key, json_pack("{si}", "index", image));
}

static void add_material(const document *d, const model *m, const oro_material *own, int32_t number)
{
    const oro_color c = own->color;
    const double factors[] = {linear_from_srgb(c.r), linear_from_srgb(c.g), linear_from_srgb(c.b),
                              oro_clampf(c.a, 0, 1)};
    json_t *surface = json_pack("{so so so}", "baseColorFactor", json_of_doubles(factors, 4),
                                "metallicFactor", json_real(oro_clampf(own->metalness, 0, 1)),
                                "roughnessFactor", json_real(oro_clampf(own->roughness, 0, 1)));
    json_t *material = json_pack("{so ss}", "pbrMetallicRoughness", surface, "name", own->name);
    enlist(d, "materials", material);
    if (c.a < 1) {
        add_member(d->node, material, "alphaMode", json_string("BLEND"));
        add_member(d->node, material, "doubleSided", json_true());
    }
    refer_to_texture(d, material, "normalTexture",
                     find_image(&m->images, number, ORO_TEXTURE_NORMAL));
    refer_to_texture(d, surface, "baseColorTexture",
                     find_image(&m->images, number, ORO_TEXTURE_COLOR));
    const int32_t finish = find_image(&m->images, number, ORO_TEXTURE_ORM);
    refer_to_texture(d, material, "occlusionTexture", finish);
    refer_to_texture(d, surface, "metallicRoughnessTexture", finish);
}

/* glTF's own default is metal, so ground needs one of ours. Vertex colors multiply it. */
static void add_materials(const document *d, const model *m)
{
    const oro_material ground = default_material(m->mesh->colors != NULL);
    for (int32_t i = 0; i < m->mesh->material_count; i++)
        add_material(d, m, &m->mesh->materials[i], i);
    if (m->has_default_material)
        add_material(d, m, &ground, -1);
}

/* Image i is texture i. */
static void add_images(document *d, const glb_images *images)
{
    if (images->count > 0)
        enlist(d, "samplers",
               json_pack("{si si si si}", "magFilter", GL_LINEAR, "minFilter",
                         GL_LINEAR_MIPMAP_LINEAR, "wrapS", GL_CLAMP_TO_EDGE, "wrapT",
                         GL_CLAMP_TO_EDGE));
    for (int32_t i = 0; i < images->count; i++) {
        const int view = add_view(d, images->items[i].size, 0, 0);
        enlist(d, "images", json_pack("{ss si}", "mimeType", "image/png", "bufferView", view));
        enlist(d, "textures", json_pack("{si si}", "sampler", 0, "source", i));
    }
}

static void add_contents(document *d, const model *m, json_t *scene)
{
    json_t *nodes = add_member(d->node, scene, "nodes", json_array());
    for (int32_t a = 0; a < m->attribute_count; a++)
        add_view(d, attribute_bytes(m, a), GL_ARRAY_BUFFER, m->attributes[a].field.components * 4);
    for (int32_t i = 0; i < m->primitive_count; i++)
        add_item(d->node, nodes, json_integer(add_primitive(d, m, &m->primitives[i])));
    add_materials(d, m);
    add_images(d, &m->images);
    enlist(d, "buffers", json_pack("{sI}", "byteLength", (json_int_t)d->buffer_length));
}

oro_bytes describe_model(oro_node *node, const model *m, int64_t *buffer_length)
{
    document d = {
        node,
        json_pack("{s{ss ss} si}", "asset", "version", "2.0", "generator", "orograph", "scene", 0),
        0};
    oro_cleanup freeing = json_cleanup(d.root);
    oro_defer(node, &freeing);
    json_t *scene = json_object();
    enlist(&d, "scenes", scene);
    if (m->primitive_count > 0)
        add_contents(&d, m, scene);
    const oro_bytes text = json_text(node, d.root);
    oro_undo(node, &freeing);
    *buffer_length = d.buffer_length;
    return text;
}
