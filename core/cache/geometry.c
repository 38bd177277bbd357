#include "cache/geometry.h"

#include "compute/geometry_check.h"

/* The structs below are walked by one function for both directions. Saving never assigns. */

static void archive_fields(archive *file, const oro_field **fields, int32_t *count, int64_t entries)
{
    ARCHIVE_VALUE(file, *count);
    oro_field *all = archive_records(file, (const void **)fields, *count, sizeof(oro_field));
    for (int32_t n = 0; all && n < *count; n++) {
        oro_field *field = &all[n];
        archive_string(file, &field->name);
        ARCHIVE_VALUE(file, field->type);
        ARCHIVE_VALUE(file, field->components);
        if (field->type != ORO_FIELD_TEXT) {
            archive_array(file, &field->values, entries,
                          (field->type == ORO_FIELD_FLOAT ? sizeof(float) : sizeof(double)) *
                              (uint32_t)field->components);
            continue;
        }
        const char **texts = archive_records(file, &field->values, entries, sizeof(const char *));
        for (int64_t i = 0; texts && i < entries; i++)
            archive_string(file, &texts[i]);
    }
}

static void archive_mesh(archive *file, oro_mesh *mesh)
{
    ARCHIVE_VALUE(file, mesh->origin);
    ARCHIVE_VALUE(file, mesh->vertex_count);
    ARCHIVE_VALUE(file, mesh->triangle_count);
    ARCHIVE_VALUE(file, mesh->material_count);
    ARCHIVE_VALUE(file, mesh->part_count);
    ARCHIVE_ARRAY(file, mesh->positions, mesh->vertex_count, 3);
    ARCHIVE_ARRAY(file, mesh->indices, mesh->triangle_count, 3);
    ARCHIVE_ARRAY(file, mesh->normals, mesh->vertex_count, 3);
    ARCHIVE_ARRAY(file, mesh->uvs, mesh->vertex_count, 2);
    ARCHIVE_ARRAY(file, mesh->colors, mesh->vertex_count, 1);
    ARCHIVE_ARRAY(file, mesh->parts, mesh->part_count, 1);
    archive_fields(file, &mesh->fields, &mesh->field_count, mesh->vertex_count);
    oro_material *materials = archive_records(file, (const void **)&mesh->materials,
                                              mesh->material_count, sizeof(oro_material));
    for (int32_t i = 0; materials && i < mesh->material_count; i++) {
        archive_string(file, &materials[i].name);
        ARCHIVE_VALUE(file, materials[i].color);
        ARCHIVE_VALUE(file, materials[i].roughness);
        ARCHIVE_VALUE(file, materials[i].metalness);
    }
    ARCHIVE_VALUE(file, mesh->texture_count);
    oro_texture *textures = archive_records(file, (const void **)&mesh->textures,
                                            mesh->texture_count, sizeof(oro_texture));
    for (int32_t i = 0; textures && i < mesh->texture_count; i++) {
        ARCHIVE_VALUE(file, textures[i].material);
        ARCHIVE_VALUE(file, textures[i].use);
        ARCHIVE_VALUE(file, textures[i].width);
        ARCHIVE_VALUE(file, textures[i].height);
        ARCHIVE_ARRAY(file, textures[i].pixels, (int64_t)textures[i].width * textures[i].height, 3);
    }
}

static void archive_paths(archive *file, oro_paths *paths)
{
    int64_t points = paths->starts ? paths->starts[paths->count] : 0, starts = paths->count + 1;
    ARCHIVE_VALUE(file, paths->count);
    ARCHIVE_VALUE(file, starts);
    ARCHIVE_VALUE(file, points);
    ARCHIVE_ARRAY(file, paths->starts, starts, 1);
    file->failed |= !paths->starts || starts < 1 || starts - 1 != paths->count ||
                    paths->starts[paths->count] != points;
    ARCHIVE_ARRAY(file, paths->points, points, 1);
    ARCHIVE_ARRAY(file, paths->widths, points, 1);
    ARCHIVE_ARRAY(file, paths->flags, paths->count, 1);
    archive_fields(file, &paths->fields, &paths->field_count, points);
}

static void archive_points(archive *file, oro_points *points)
{
    ARCHIVE_VALUE(file, points->count);
    ARCHIVE_ARRAY(file, points->points, points->count, 1);
    archive_fields(file, &points->fields, &points->field_count, points->count);
}

static void archive_cells(archive *file, oro_cells *cells)
{
    int32_t sides = cells->starts ? cells->starts[cells->site_count] : 0;
    ARCHIVE_VALUE(file, cells->site_count);
    ARCHIVE_VALUE(file, cells->corner_count);
    ARCHIVE_VALUE(file, cells->edge_count);
    ARCHIVE_VALUE(file, sides);
    ARCHIVE_ARRAY(file, cells->sites, cells->site_count, 1);
    ARCHIVE_ARRAY(file, cells->corners, cells->corner_count, 1);
    ARCHIVE_ARRAY(file, cells->edges, cells->edge_count, 1);
    ARCHIVE_ARRAY(file, cells->starts, (int64_t)cells->site_count + 1, 1);
    file->failed |=
        cells->starts && (cells->site_count < 0 || cells->starts[cells->site_count] != sides);
    ARCHIVE_ARRAY(file, cells->cell_edges, sides, 1);
}

void archive_geometry(archive *file, uint32_t type, const void **geometry)
{
    void *own = (void *)*geometry;
    if (file->is_loading) {
        *geometry = own = memory_take(file->memory, geometry_size(type));
        file->failed |= !own;
        if (!own)
            return;
        *(uint32_t *)own = (uint32_t)geometry_size(type);
    }
    if (type == ORO_MESH)
        archive_mesh(file, own);
    else if (type == ORO_PATHS)
        archive_paths(file, own);
    else if (type == ORO_POINTS)
        archive_points(file, own);
    else
        archive_cells(file, own);
    if (file->is_loading && !file->failed && !file->is_trusted)
        file->failed = geometry_fault(type, own) != NULL;
}

const void *copy_geometry(uint32_t type, const void *geometry, owner *memory)
{
    archive counted = {0};
    archive_geometry(&counted, type, &geometry);
    archive saved = {.into = memory_take_raw(memory, counted.position)};
    if (!saved.into)
        return NULL;
    archive_geometry(&saved, type, &geometry);
    archive loaded = {.is_loading = true,
                      .bytes = saved.into,
                      .size = saved.position,
                      .memory = memory,
                      .is_trusted = true};
    archive_geometry(&loaded, type, &geometry);
    return loaded.failed ? NULL : geometry;
}
