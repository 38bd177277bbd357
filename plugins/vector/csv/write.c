/* Writes paths, points and the sites of cells as a table in world coordinates. */
#include "vector/csv/csv.h"
#include <orograph/kit/field.h>
#include <orograph/kit/records.h>

static void put_cell(byte_buffer *out, const char *text)
{
    const bool quoted = strpbrk(text, ",;\"\t\r\n ") != NULL;
    if (quoted)
        put_char(out, '"');
    if (looks_like_formula(text))
        put_char(out, '\'');
    for (; *text; text++) {
        if (*text == '"')
            put_char(out, '"');
        put_char(out, *text);
    }
    if (quoted)
        put_char(out, '"');
}

static void put_header(byte_buffer *out, const oro_dataset *data)
{
    const oro_points all = points_of(data);
    put_text(out, data->type == ORO_PATHS ? "path,x,y,z,width,downhill" : "x,y,z");
    for (int32_t f = 0; f < all.field_count; f++) {
        const oro_field *field = &all.fields[f];
        for (int32_t c = 0; c < field->components; c++) {
            put_char(out, ',');
            put_cell(out, component_name(out->node, field, c));
        }
    }
    put_text(out, data->type == ORO_PATHS ? ",outline,graded\n" : "\n");
}

static void put_place(byte_buffer *out, oro_point place)
{
    put_number(out, place.x);
    put_char(out, ',');
    put_number(out, place.y);
    put_char(out, ',');
    put_number(out, place.z);
}

static void put_fields(byte_buffer *out, const oro_field *fields, int32_t field_count,
                       int64_t index)
{
    for (int32_t f = 0; f < field_count; f++) {
        const oro_field *field = &fields[f];
        for (int32_t c = 0; c < field->components; c++) {
            put_char(out, ',');
            if (field->type == ORO_FIELD_TEXT)
                put_cell(out, field_text(field, index));
            else
                put_field_number(out, field, index * field->components + c);
        }
    }
}

static void put_point(byte_buffer *out, const void *context, int64_t index)
{
    const oro_points *all = context;
    put_place(out, all->points[index]);
    put_fields(out, all->fields, all->field_count, index);
    put_char(out, '\n');
}

static void put_path(byte_buffer *out, const void *context, int64_t path)
{
    const oro_paths *paths = context;
    for (int64_t i = paths->starts[path]; i < paths->starts[path + 1]; i++) {
        put_integer(out, path);
        put_char(out, ',');
        put_place(out, paths->points[i]);
        put_char(out, ',');
        put_number(out, paths->widths[i]);
        put_text(out, paths->flags[path] & ORO_PATH_DOWNHILL ? ",1" : ",0");
        put_fields(out, paths->fields, paths->field_count, i);
        put_text(out, paths->flags[path] & ORO_PATH_OUTLINE ? ",1" : ",0");
        put_text(out, paths->flags[path] & ORO_PATH_GRADED ? ",1\n" : ",0\n");
    }
}

void write_csv(oro_node *node, const oro_dataset *data, oro_stream *stream)
{
    byte_buffer header = {.node = node};
    put_header(&header, data);
    buffer_flush(&header, stream);
    if (data->type == ORO_PATHS) {
        const oro_paths *paths = data->geometry;
        write_records(node, stream, paths->count, put_path, paths);
    } else {
        const oro_points all = points_of(data);
        write_records(node, stream, all.count, put_point, &all);
    }
}
