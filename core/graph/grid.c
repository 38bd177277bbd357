#include "graph/grid.h"

#include <math.h>

static const double MOST_SAMPLES_A_SIDE = 0x1p24, MOST_SAMPLES = 0x1p44, FARTHEST_METERS = 1e12;
static const double FINEST_SPACING = 1e-9;

static const char *check_samples(double width, double height)
{
    if (width < 2 || height < 2 || width > MOST_SAMPLES_A_SIDE || height > MOST_SAMPLES_A_SIDE)
        return format("a grid of %s x %s samples is past the limit of 2 to 16777216 samples a side",
                      number_text(width), number_text(height));
    if (width * height > MOST_SAMPLES)
        return format("a grid of %.0f x %.0f samples is past the limit of 2^44 samples", width,
                      height);
    return NULL;
}

const char *check_grid(const oro_grid *grid)
{
    const char *fault = check_samples((double)grid->width, (double)grid->height);
    if (fault)
        return fault;
    if (!(grid->spacing >= FINEST_SPACING))
        return format(
            "a spacing of %g m is below the limit of 1e-9 m; give a larger size or fewer samples",
            grid->spacing);
    const double corners[] = {grid->origin_x, grid->origin_y, oro_grid_x(grid, grid->width - 1),
                              oro_grid_y(grid, grid->height - 1)};
    for (size_t i = 0; i < ORO_COUNT(corners); i++)
        if (!(fabs(corners[i]) <= FARTHEST_METERS * (1 + 1e-15)))
            return format("the grid reaches %g m, past the limit of 1e12 m either way; change its "
                          "size or origin",
                          corners[i]);
    return NULL;
}

const char *apply_grid_request(oro_grid *grid, const grid_request *request)
{
    const double cells = (double)(grid->width - 1), old_spacing = grid->spacing;
    const double size = request->size > 0 ? request->size : cells * grid->spacing;
    if (request->samples.count) {
        const double width = request->samples.values[0];
        const double same_shape =
            1 + fmax(1, round((double)(grid->height - 1) * (width - 1) / cells));
        const double height = request->samples.count > 1 ? request->samples.values[1] : same_shape;
        const char *fault = check_samples(width, height);
        if (fault)
            return fault;
        grid->width = (int64_t)width;
        grid->height = (int64_t)height;
    }
    if (request->size > 0 || (double)(grid->width - 1) != cells)
        grid->spacing = size / (double)(grid->width - 1);
    if (request->origin.count) {
        grid->origin_x = request->origin.values[0];
        grid->origin_y = request->origin.values[1];
    }
    const char *fault = check_grid(grid);
    if (!fault && grid->margin) {
        if (grid->margin < ORO_ENDLESS)
            grid->margin = (int64_t)fmin(ceil((double)grid->margin * old_spacing / grid->spacing),
                                         (double)ORO_ENDLESS);
        snap_to_lattice(grid);
    }
    return fault;
}

/* The share of a cell by which a cut may pass its survey, since lengths are typed rounded. */
static const double SLIVER = 0.01;

static const char *refuse_cut(const oro_grid *survey)
{
    return format("the cut reaches past the survey, which runs from %.10g to %.10g m going east, "
                  "and from %.10g to %.10g m going south; change \"size\" or \"origin\"",
                  survey->origin_x, oro_grid_x(survey, survey->width - 1), survey->origin_y,
                  oro_grid_y(survey, survey->height - 1));
}

static double cells_within(double meters, double spacing)
{
    return floor(meters / spacing + SLIVER);
}

const char *cut_grid(oro_grid *grid, const grid_request *request)
{
    const oro_grid survey = *grid;
    const oro_numbers samples = request->samples;
    const double sliver = SLIVER * survey.spacing;
    if (request->origin.count) {
        grid->origin_x = request->origin.values[0];
        grid->origin_y = request->origin.values[1];
    }
    const double west = grid->origin_x - survey.origin_x, north = grid->origin_y - survey.origin_y;
    const double whole_width = oro_grid_length(&survey, survey.width), room_x = whole_width - west,
                 room_y = oro_grid_length(&survey, survey.height) - north;
    if (fmin(west, north) < -sliver || fmin(room_x, room_y) <= sliver)
        return refuse_cut(&survey);

    const bool has_size = request->size > 0, has_shape = samples.count > 1;
    const double across = samples.count ? samples.values[0] - 1
                          : has_size    ? round(request->size / survey.spacing)
                                        : cells_within(room_x, survey.spacing);
    double down = has_shape ? samples.values[1] - 1 : 1;
    const char *fault = check_samples(across + 1, down + 1);
    if (fault)
        return fault;
    if (samples.count)
        grid->spacing = has_size ? request->size / across
                                 : fmin(room_x / across, has_shape ? room_y / down : INFINITY);
    if (!has_shape) {
        const bool is_square = has_size && request->size < whole_width - sliver;
        down = fmax(fmin(cells_within(room_y, grid->spacing), is_square ? across : INFINITY), 1);
    }
    /* Two rows are the least that there can be, however coarse the grid. */
    if (across > cells_within(room_x, grid->spacing) ||
        down > fmax(cells_within(room_y, grid->spacing), !has_shape))
        return refuse_cut(&survey);
    if ((fault = check_samples(across + 1, down + 1)))
        return fault;
    grid->width = (int64_t)across + 1;
    grid->height = (int64_t)down + 1;
    return check_grid(grid);
}

static double snapped_origin(double origin, double spacing, double short_spacing)
{
    const double cells = round(origin / spacing);
    const double phase = round((origin / spacing - cells) * 1024) / 1024;
    return (cells + phase) * short_spacing;
}

void snap_to_lattice(oro_grid *grid)
{
    /* With 24 bits in the spacing, origin + index * spacing is exact for 2^29 samples around. */
    const double short_spacing = (float)grid->spacing;
    if (short_spacing == grid->spacing)
        return;
    grid->origin_x = snapped_origin(grid->origin_x, grid->spacing, short_spacing);
    grid->origin_y = snapped_origin(grid->origin_y, grid->spacing, short_spacing);
    grid->spacing = short_spacing;
}

bool grids_match(const oro_grid *a, const oro_grid *b)
{
    return a->width == b->width && a->height == b->height && a->spacing == b->spacing &&
           a->origin_x == b->origin_x && a->origin_y == b->origin_y && a->margin == b->margin;
}
