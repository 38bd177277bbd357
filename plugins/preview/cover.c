/* The color of the ground before it is lit: from a palette, weights, colors and tinted masks. */
#include "preview.h"

#include "common/cubic.h"

/* Mixes a color into `count` samples from (x, y) on. */
static void tint(const scene *s, int64_t x, int64_t y, int32_t count, const float *amount,
                 oro_color color)
{
    const float parts[] = {color.r, color.g, color.b};
    for (int k = 0; k < 3; k++) {
        float *restrict out = row_of(s, s->color.rgb[k], y) + x;
        for (int32_t i = 0; i < count; i++)
            out[i] += (parts[k] - out[i]) * amount[i];
    }
}

/* Tints a row by how far `values` have risen from `from` to `to`. */
static void tint_ramp(const scene *s, int32_t y, const float *values, float from, float to,
                      oro_color color)
{
    float *restrict amount = scratch_row(s);
    const float scale = 1 / (to - from);
    for (int32_t x = 0; x < s->width; x++)
        amount[x] = oro_clampf((values[x] - from) * scale, 0, 1) * color.a;
    tint(s, 0, y, s->width, amount, color);
}

static void bare_the_cliffs(const scene *s, int32_t y, oro_color rock)
{
    float *east = scratch_row(s), *south = scratch_row(s), *restrict slope = scratch_row(s);
    const float true_scale = 1 / s->look->exaggeration;
    slope_row(s, s->ground, y, east, south);
    for (int32_t x = 0; x < s->width; x++)
        slope[x] = sqrtf(east[x] * east[x] + south[x] * south[x]) * true_scale;
    tint_ramp(s, y, slope, 0.5f, 1.1f, rock);
}

/* Colors a row by its places among the palette's stops. */
static void look_up_stops(const scene *s, int32_t y, const float *places)
{
    quad colors[PALETTE_STOPS];
    for (int32_t k = 0; k < PALETTE_STOPS; k++) {
        const oro_color stop = palette_stop(s->look->palette, k);
        colors[k] = (quad){stop.r, stop.g, stop.b, 0};
    }
    float *restrict r = row_of(s, s->color.rgb[0], y), *restrict g = row_of(s, s->color.rgb[1], y),
                    *restrict b = row_of(s, s->color.rgb[2], y);
    for (int32_t x = 0, width = s->width; x < width; x++) {
        const float place = oro_clampf(places[x], 0, PALETTE_STOPS - 1.0001f);
        const int32_t below = (int32_t)place;
        const quad color =
            colors[below] + (colors[below + 1] - colors[below]) * (place - (float)below);
        r[x] = color[0];
        g[x] = color[1];
        b[x] = color[2];
    }
}

static void color_by_palette(const scene *s, void *context, int32_t y)
{
    const int32_t palette = s->look->palette;
    const float *ground = row_of(s, s->ground, y), base = oro_maxf(s->sea, 0);
    const float relief = oro_maxf(s->top - base, 1e-20f);
    /* Low hills get no snow. */
    const double reached =
        palette == PALETTE_NATURAL ? oro_clamp(relief / s->cells_a_meter / 1600, 0.66, 1) : 1;
    const float scale = (float)reached * (PALETTE_STOPS - 1) / relief;
    float *restrict stops = scratch_row(s);
    (void)context;

    for (int32_t x = 0; x < s->width; x++)
        stops[x] = (ground[x] - base) * scale;
    look_up_stops(s, y, stops);
    if (palette == PALETTE_NATURAL && s->sea > 0)
        tint_ramp(s, y, stops, 0.07f, 0.02f, swatch_for("sand", 0));
    if (palette == PALETTE_NATURAL || palette == PALETTE_ARCTIC)
        bare_the_cliffs(s, y, swatch_for("rock", 0));
}

/* A running weighted mean. Where masks sum to less than 1, what lies beneath shows through. */
static void color_by_weights(const scene *s, const void *context, oro_rect rect,
                             const oro_view *input)
{
    const oro_port *port = s->node->in[IN_WEIGHTS];
    const oro_color *colors = context;
    float *restrict sum = scratch_row(s), *restrict amount = scratch_row(s);
    for (int32_t y = 0; y < rect.height; y++) {
        for (int32_t x = 0; x < rect.width; x++)
            sum[x] = 1;
        for (int32_t k = 0; k < port->channels; k++) {
            const float *weights = oro_view_row(input, k, y);
            for (int32_t x = 0; x < rect.width; x++)
                sum[x] = oro_maxf(sum[x] - oro_clampf(weights[x], 0, 1), 0);
        }
        for (int32_t k = 0; k < port->channels; k++) {
            const float *weights = oro_view_row(input, k, y);
            for (int32_t x = 0; x < rect.width; x++) {
                const float weight = oro_clampf(weights[x], 0, 1);
                sum[x] += weight;
                amount[x] = weight / oro_maxf(sum[x], 1e-20f);
            }
            tint(s, rect.x, rect.y + y, rect.width, amount, colors[k]);
        }
    }
}

static void color_by_colors(const scene *s, const void *context, oro_rect rect,
                            const oro_view *input)
{
    const oro_port *port = s->node->in[IN_COLORS];
    const float offset = port->kind == ORO_KIND_NORMAL ? 0.5f : 0;
    const float least_alpha = port->channels == 4 ? 0 : 1;
    (void)context;
    for (int32_t y = 0; y < rect.height; y++) {
        const float *alpha = oro_view_row(input, port->channels - 1, y);
        for (int32_t k = 0; k < 3; k++) {
            const float *in = oro_view_row(input, k, y);
            float *restrict out = row_of(s, s->color.rgb[k], rect.y + y) + rect.x;
            for (int32_t x = 0; x < rect.width; x++)
                out[x] += (oro_clampf(in[x] * (1 - offset) + offset, 0, 1) - out[x]) *
                          oro_clampf(alpha[x], least_alpha, 1);
        }
    }
}

static void color_by_mask(const scene *s, const void *context, oro_rect rect, const oro_view *input)
{
    const oro_color color = *(const oro_color *)context;
    float *restrict amount = scratch_row(s);
    for (int32_t y = 0; y < rect.height; y++) {
        const float *mask = oro_view_row(input, 0, y);
        for (int32_t x = 0; x < rect.width; x++)
            amount[x] = oro_clampf(mask[x], 0, 1) * color.a;
        tint(s, rect.x, rect.y + y, rect.width, amount, color);
    }
}

void cover_ground(scene *s)
{
    oro_port *const *in = s->node->in;
    s->color = new_picture(s->node, s->width, s->height);
    if (!in[IN_WEIGHTS]->type || in[IN_WEIGHTS]->kind != ORO_KIND_WEIGHTS)
        for_each_row(s, color_by_palette, NULL);
    if (in[IN_WEIGHTS]->type) {
        oro_color *colors = oro_scratch(s->node, in[IN_WEIGHTS]->channels, sizeof *colors);
        for (int32_t k = 0; k < in[IN_WEIGHTS]->channels; k++)
            colors[k] = layer_color(in[IN_WEIGHTS], k);
        for_each_tile(s, IN_WEIGHTS, color_by_weights, colors);
    }
    if (in[IN_COLORS]->type)
        for_each_tile(s, IN_COLORS, color_by_colors, NULL);
    for (int64_t k = 0; k < overlay_count(s); k++) {
        const overlay item = overlay_at(s, k);
        if (in[item.in]->type == ORO_HEIGHTMAP && oro_given(item.color.r))
            for_each_tile(s, item.in, color_by_mask, &item.color);
    }
}
