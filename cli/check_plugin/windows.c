#include "cli/check_plugin/windows.h"

#include "api/context.h"
#include "cli/describe.h"
#include "cli/escape.h"
#include "cli/session.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

/* Level 1 may differ from level 0 as much as that does from itself so many samples on. */
enum { LEVEL_SLACK_SAMPLES = 4 };
enum { MOST_EDITS = 40 };

typedef struct {
    orograph_context *context;
    orograph_graph *graph;
    const char *name;
    orograph_port port;
} tried;

static void forget_results(const tried *one)
{
    lru_drop_all(&one->context->shared.cache);
}

/* NULL if the read fails. */
static const float *samples_of(const tried *one, int32_t level, oro_rect rect)
{
    const int64_t plane = (int64_t)rect.width * rect.height;
    const oro_view view = {NEW_ARRAY(float, plane * one->port.channels), rect.width, plane};
    return orograph_read_level(one->graph, one->name, level, &rect, &view, one->port.channels) ==
                   OROGRAPH_OK
               ? view.data
               : NULL;
}

static const float *sure_samples_of(const tried *one, int32_t level, oro_rect rect)
{
    const float *samples = samples_of(one, level, rect);
    if (!samples)
        give_up(OROGRAPH_FAILED);
    return samples;
}

static void check_window(const tried *one, const float *all)
{
    const oro_rect whole = oro_grid_rect(&one->port.grid),
                   part = {whole.width / 2, whole.height / 3, whole.width / 2,
                           whole.height / 3 + 1};
    forget_results(one);
    const float *window = sure_samples_of(one, 0, part);
    for (int64_t y = 0; y < part.height; y++)
        if (memcmp((const void *)(window + y * part.width),
                   (const void *)(all + (part.y + y) * whole.width + part.x),
                   (size_t)part.width * sizeof(float)) != 0)
            die(OROGRAPH_FAILED, "a window of \"%s\" differs from the whole; is a reach too short?",
                one->name);
}

static void check_level(const tried *one, const float *all)
{
    const oro_grid fine = one->port.grid, coarse = oro_grid_on_level(fine, 1);
    const float *level = sure_samples_of(one, 1, oro_grid_rect(&coarse));
    double errors = 0, steps = 0;
    for (int64_t y = 0; y + LEVEL_SLACK_SAMPLES < fine.height; y += 2)
        for (int64_t x = 0; x + LEVEL_SLACK_SAMPLES < fine.width; x += 2) {
            const float *here = all + y * fine.width + x;
            errors += fabs((double)level[y / 2 * coarse.width + x / 2] - *here);
            steps += fabs((double)here[LEVEL_SLACK_SAMPLES] - *here) / 2 +
                     fabs((double)here[LEVEL_SLACK_SAMPLES * fine.width] - *here) / 2 +
                     1e-5 * fabs((double)*here);
        }
    if (one->port.kind == ORO_KIND_HEIGHT && errors > steps)
        die(OROGRAPH_FAILED,
            "on level 1 \"%s\" shows other ground; work in meters, and take the map from `finest`",
            one->name);
}

/* Something that two halves must add up to: of places, of lengths or of areas. */
static double amount_in(const tried *one, oro_rect window)
{
    const void *geometry;
    forget_results(one);
    require(orograph_read_geometry_in(one->graph, one->name, 0, &window, &geometry));
    const oro_points *points = geometry;
    const oro_paths *paths = geometry;
    const oro_mesh *mesh = geometry;
    double sum = 0;
    for (int64_t i = 0; one->port.type == ORO_POINTS && i < points->count; i++)
        sum +=
            1 + fabs(points->points[i].x) + fabs(points->points[i].y) + fabs(points->points[i].z);
    for (int64_t path = 0; one->port.type == ORO_PATHS && path < paths->count; path++)
        for (const oro_point *at = paths->points + paths->starts[path] + 1;
             at < paths->points + paths->starts[path + 1]; at++)
            sum += fabs(at->x - at[-1].x) + fabs(at->y - at[-1].y);
    for (int64_t i = 0; one->port.type == ORO_MESH && i < 3 * mesh->triangle_count; i += 3) {
        const float *a = mesh->positions + 3 * (int64_t)mesh->indices[i],
                    *b = mesh->positions + 3 * (int64_t)mesh->indices[i + 1],
                    *c = mesh->positions + 3 * (int64_t)mesh->indices[i + 2];
        sum += fabs((double)(b[0] - a[0]) * (c[2] - a[2]) - (double)(c[0] - a[0]) * (b[2] - a[2]));
    }
    return sum;
}

static void check_halves(const tried *one)
{
    const oro_rect whole = oro_grid_rect(&one->port.grid);
    const int32_t middle = whole.width / 2;
    const double all = amount_in(one, whole),
                 halves = amount_in(one, (oro_rect){0, 0, middle + 1, whole.height}) +
                          amount_in(one, (oro_rect){middle, 0, whole.width - middle, whole.height});
    if (fabs(halves - all) > 1e-5 * all)
        die(OROGRAPH_FAILED, "two windows of \"%s\" do not add up to the whole", one->name);
}

/* A number that is a little off, and still whole if it was. */
static const char *nudged(double number)
{
    return number_text(number == floor(number) ? ceil(number * 1.1) + (number == 0) : number * 0.9);
}

/* The example with one attribute added, or one of its numbers changed. */
static string_list edits_of(const orograph_type *type)
{
    const char *written = example_of(type), *tag = format("<%s ", type->name);
    string_list edits = {0};
    const row_list rows = own_rows_of(type);
    for (size_t i = 0; i < rows.count; i++) {
        const oro_attr *row = rows.items[i];
        if (row->preset && row->role >= ORO_ROLE_FLOAT && row->role <= ORO_ROLE_INT)
            APPEND(edits, replaced(written, tag,
                                   format("%s%s='%s' ", tag, row->name,
                                          nudged(strtod(row->preset, NULL)))));
    }
    for (const char *at = written; *at && edits.count < MOST_EDITS; at++)
        if (strchr("\"' ", *at) && isdigit((unsigned char)at[1])) {
            char *end;
            const double number = strtod(at + 1, &end);
            APPEND(edits,
                   format("%.*s%s%s", (int)(at + 1 - written), written, nudged(number), end));
        }
    return edits;
}

/* An edit that makes the example invalid proves nothing. */
static void check_edits(const tried *one, const orograph_type *type)
{
    const oro_rect whole = oro_grid_rect(&one->port.grid);
    const string_list edits = edits_of(type);
    orograph_observe(one->graph, NULL);
    for (size_t i = 0; i < edits.count; i++) {
        require(orograph_set_text(one->graph, example_of(type), -1));
        sure_samples_of(one, 0, whole);
        require(orograph_set_text(one->graph, edits.items[i], -1));
        const float *warm = samples_of(one, 0, whole);
        forget_results(one);
        const float *cold = warm ? samples_of(one, 0, whole) : NULL;
        if (cold && memcmp((const void *)warm, (const void *)cold,
                           (size_t)whole.width * (size_t)whole.height * sizeof(float)) != 0)
            die(OROGRAPH_FAILED, "describe leaves something out: \"%s\" is stale in\n%s", one->name,
                edits.items[i]);
    }
    require(orograph_set_text(one->graph, example_of(type), -1));
}

void try_windows(orograph_context *context, orograph_graph *example, const orograph_type *type,
                 string_list ports)
{
    const oro_node_type *declared = &find_node_type(&context->shared.plugins, type->name)->declared;
    for (size_t i = 0; i < ports.count; i++) {
        const orograph_port *found;
        require(orograph_find_port(example, ports.items[i], &found));
        const tried one = {context, example, ports.items[i], *found};
        if (one.port.type & (ORO_POINTS | ORO_PATHS | ORO_MESH))
            check_halves(&one);
        if (!(one.port.type & ORO_RASTER) || !(declared->block || declared->row))
            continue;
        const float *all = sure_samples_of(&one, 0, oro_grid_rect(&one.port.grid));
        check_window(&one, all);
        if (declared->flags & ORO_LOCAL)
            check_level(&one, all);
        if (declared->describe && i == 0)
            check_edits(&one, type);
    }
}
