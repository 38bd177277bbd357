#include "files/write/geometry.h"

#include <string.h>

#include "files/write/names.h"

/* The parts of a mesh, as a list for each file. */
typedef struct {
    const geometry_files *files;
    const oro_mesh *mesh;
    int32_t *first; /* by file: a part, or -1 */
    int32_t *next;  /* by part */
} part_lists;

/* Numbers the vertices of a piece of a mesh in the order of their first use. */
typedef struct {
    uint32_t *slots; /* a hash table of new numbers plus 1 */
    uint64_t mask;
    uint32_t *originals; /* by new number */
    uint32_t count;
} numbering;

static int64_t file_count(const geometry_files *files)
{
    return (int64_t)files->columns * files->rows * files->levels;
}

static int32_t at_least_one(int32_t count)
{
    return count > 1 ? count : 1;
}

geometry_files plan_geometry(oro_node *node, int32_t input, const char *pattern)
{
    oro_port *port = node->in[input];
    port->reach = 0; /* a chunk's files hold only its own */
    geometry_files files = {.input = input,
                            .columns = at_least_one(port->tile_columns),
                            .rows = at_least_one(port->tile_rows),
                            .levels = at_least_one(port->levels)};
    check_placeholders(node, pattern, port->type == ORO_MESH ? "xyl" : "");
    const bool is_tiled = files.columns > 1 || files.rows > 1;
    if (is_tiled && !(has_placeholder(pattern, 'x') && has_placeholder(pattern, 'y')))
        oro_fail(node, "the mesh is in tiles, so \"%s\" needs both %%x and %%y", pattern);
    if (files.levels > 1 && !has_placeholder(pattern, 'l'))
        oro_fail(node, "the mesh has %d levels of detail, so \"%s\" needs %%l", files.levels,
                 pattern);
    check_file_count(node, pattern, (double)files.columns * files.rows * files.levels);
    oro_find_writer(node, pattern, port->type);

    files.names = oro_alloc(node, file_count(&files), sizeof *files.names);
    for (int64_t i = 0; i < file_count(&files); i++) {
        const name_parts parts = {i % files.columns, i / files.columns % files.rows,
                                  i / files.columns / files.rows, ""};
        files.names[i] = expand_name(node, pattern, parts);
        oro_declare_file(node, files.names[i], is_tiled ? ORO_WRITES_TILE : ORO_WRITES);
    }
    return files;
}

static bool is_due(oro_node *node, const geometry_files *files, int64_t index)
{
    const char *name = files->names[index];
    return oro_should_write(node, name) &&
           !(files->is_verbatim && oro_is_current(node, name, 1u << files->input, node->area));
}

static void write_one(oro_node *node, const geometry_files *files, int64_t index,
                      const void *geometry)
{
    const oro_port *port = node->in[files->input];
    const oro_dataset data = {.size = sizeof data,
                              .type = port->type,
                              .grid = port->source.width > 0 ? port->source : node->grid,
                              .georef = port->georef,
                              .geometry = geometry,
                              .print_width = files->print_width,
                              .print_base = files->print_base};
    oro_write_file(node, files->names[index], &data);
}

static numbering numbering_for(oro_node *node, int64_t most_vertices)
{
    int64_t slots = 2;
    while (slots < 2 * most_vertices)
        slots *= 2;
    numbering n = {oro_scratch(node, slots, sizeof *n.slots), (uint64_t)slots - 1,
                   oro_scratch(node, most_vertices, sizeof *n.originals), 0};
    memset(n.slots, 0, (size_t)slots * sizeof *n.slots);
    return n;
}

static uint32_t renumber(numbering *n, uint32_t vertex)
{
    uint64_t slot = vertex * UINT64_C(0x9e3779b97f4a7c15) >> 30 & n->mask;
    while (n->slots[slot] && n->originals[n->slots[slot] - 1] != vertex)
        slot = (slot + 1) & n->mask;
    if (!n->slots[slot]) {
        n->originals[n->count] = vertex;
        n->slots[slot] = ++n->count;
    }
    return n->slots[slot] - 1;
}

static const void *gather(oro_node *node, const numbering *n, const void *entries, size_t size)
{
    if (!entries)
        return NULL;
    char *gathered = oro_scratch(node, n->count, size);
    for (size_t i = 0; i < n->count; i++)
        memcpy(gathered + i * size, (const char *)entries + n->originals[i] * size, size);
    return gathered;
}

static size_t entry_size(const oro_field *field)
{
    const size_t size = field->type == ORO_FIELD_DOUBLE  ? sizeof(double)
                        : field->type == ORO_FIELD_FLOAT ? sizeof(float)
                                                         : sizeof(const char *);
    return size * (size_t)field->components;
}

static void keep_vertices(oro_node *node, oro_mesh *mesh, const numbering *n)
{
    mesh->vertex_count = n->count;
    mesh->positions = gather(node, n, mesh->positions, 3 * sizeof(float));
    mesh->normals = gather(node, n, mesh->normals, 3 * sizeof(float));
    mesh->uvs = gather(node, n, mesh->uvs, 2 * sizeof(float));
    mesh->colors = gather(node, n, mesh->colors, sizeof(oro_color));
    oro_field *fields = oro_scratch(node, mesh->field_count, sizeof *fields);
    for (int32_t i = 0; i < mesh->field_count; i++) {
        fields[i] = mesh->fields[i];
        fields[i].values = gather(node, n, fields[i].values, entry_size(&fields[i]));
    }
    mesh->fields = fields;
}

/* A mesh of only the parts of one file, in scratch memory. */
static oro_mesh cut_out(oro_node *node, const part_lists *lists, int64_t file)
{
    const oro_mesh *whole = lists->mesh;
    oro_mesh piece = *whole;
    piece.triangle_count = piece.part_count = 0;
    for (int32_t p = lists->first[file]; p >= 0; p = lists->next[p]) {
        piece.triangle_count += whole->parts[p].count;
        piece.part_count++;
    }
    const int64_t corners = 3 * piece.triangle_count;
    numbering n =
        numbering_for(node, corners < whole->vertex_count ? corners : whole->vertex_count);
    uint32_t *indices = oro_scratch(node, corners, sizeof *indices);
    oro_part *parts = oro_scratch(node, piece.part_count, sizeof *parts);
    piece.indices = indices;
    piece.parts = parts;

    int64_t done = 0;
    for (int32_t p = lists->first[file]; p >= 0; p = lists->next[p], parts++) {
        *parts = whole->parts[p];
        for (int64_t i = 0; i < 3 * parts->count; i++)
            indices[3 * done + i] = renumber(&n, whole->indices[3 * parts->first + i]);
        parts->first = done;
        done += parts->count;
    }
    keep_vertices(node, &piece, &n);
    return piece;
}

static void write_piece(oro_node *node, void *context, int64_t file)
{
    const part_lists *lists = context;
    if (!is_due(node, lists->files, file))
        return;
    const oro_mesh piece = cut_out(node, lists, file);
    write_one(node, lists->files, file, &piece);
}

static part_lists list_parts(oro_node *node, const geometry_files *files, const oro_mesh *mesh)
{
    const part_lists lists = {files, mesh, oro_alloc(node, file_count(files), sizeof(int32_t)),
                              oro_alloc(node, mesh->part_count, sizeof(int32_t))};
    memset(lists.first, -1, (size_t)file_count(files) * sizeof(int32_t));
    for (int32_t p = mesh->part_count - 1; p >= 0; p--) {
        const oro_part *part = &mesh->parts[p];
        const int64_t file =
            ((int64_t)part->level * files->rows + part->row) * files->columns + part->column;
        if (file < 0 || file >= file_count(files))
            oro_fail(node, "the mesh has a part outside the tiles and levels that it declared");
        lists.next[p] = lists.first[file];
        lists.first[file] = p;
    }
    return lists;
}

void write_geometry(oro_node *node, const geometry_files *files, const void *geometry)
{
    if (file_count(files) == 1) {
        if (is_due(node, files, 0))
            write_one(node, files, 0, geometry);
        return;
    }
    part_lists lists = list_parts(node, files, geometry);
    oro_parallel(node, file_count(files), write_piece, &lists);
}
