/* A layer's gradient from a photograph. Its pixels are ranked by brightness, and each stop is the
 * mean of an equal share of them, so the ground gets each color about as often as the picture. */
#include "surface/colorize/colorize.h"

#include <orograph/kit/reach.h>

enum { MOST_PIXELS = 256 /* each way, that are looked at */, GRAYS = 256 };

/* Tones gather about the middle of a gradient, roughly as a logistic of this scale does. */
#define TONE_SPREAD 0.11f

typedef struct {
    double r, g, b, weight;
} tally;

void ask_for_picture(oro_node *node, const layer *owner)
{
    oro_port *picture = node->in[owner->picture];
    if (picture->kind != ORO_KIND_COLOR)
        oro_fail(node, "the \"picture\" of \"%s\" gives no colors; read it with as=\"color\"",
                 owner->name);
    if (picture->source.margin > 0 && picture->extent != ORO_EXTENT_FIXED)
        oro_fail(node, "the \"picture\" of \"%s\" has no end; give one that is read from a file",
                 owner->name);
    picture->finest = picture->grid = picture->source;
    picture->other_levels = FINEST_LEVEL;
}

/* Alpha counts as weight, so that an author can cut out the sky. */
static void count_pixels(oro_node *node, int32_t input, tally grays[GRAYS])
{
    const oro_port *port = node->in[input];
    const oro_grid *grid = &port->finest;
    for (int64_t y = 0; y < grid->height; y += grid->height / MOST_PIXELS + 1) {
        const uint64_t mark = oro_scratch_mark(node);
        const oro_view row =
            oro_read_level(node, input, 0, (oro_rect){0, y, (int32_t)grid->width, 1});
        for (int64_t x = 0; x < grid->width; x += grid->width / MOST_PIXELS + 1) {
            double parts[] = {0, 0, 0, 1};
            for (int32_t k = 0; k < port->channels && k < 4; k++)
                parts[k] = oro_clampf(oro_view_row(&row, k, 0)[x], 0, 1);
            const double gray = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2];
            tally *t = &grays[(int32_t)(gray * (GRAYS - 1))];
            *t = (tally){t->r + parts[0] * parts[3], t->g + parts[1] * parts[3],
                         t->b + parts[2] * parts[3], t->weight + parts[3]};
        }
        oro_scratch_rewind(node, mark);
    }
}

/* The mean of the pixels whose ranks lie between two sums of weights. */
static oro_color mean_between(const tally grays[GRAYS], double from, double to)
{
    double parts[3] = {0}, below = 0;
    for (const tally *t = grays; t < grays + GRAYS; below += t++->weight) {
        const double within = oro_min(below + t->weight, to) - oro_max(below, from);
        const double share = within > 0 ? within / t->weight / (to - from) : 0;
        parts[0] += t->r * share;
        parts[1] += t->g * share;
        parts[2] += t->b * share;
    }
    return (oro_color){(float)parts[0], (float)parts[1], (float)parts[2], 1};
}

void stops_of_picture(oro_node *node, int32_t input, stop stops[PICTURE_STOPS])
{
    tally grays[GRAYS] = {0};
    count_pixels(node, input, grays);
    double all = 0;
    for (int32_t i = 0; i < GRAYS; i++)
        all += grays[i].weight;
    if (all == 0)
        oro_fail(node, "a layer's \"picture\" is wholly transparent");
    for (int32_t k = 0; k < PICTURE_STOPS; k++) {
        const float rank = ((float)k + 0.5f) / PICTURE_STOPS;
        stops[k] = (stop){
            .at = 0.5f + TONE_SPREAD * oro_logf(rank / (1 - rank)),
            .color = mean_between(grays, all * k / PICTURE_STOPS, all * (k + 1) / PICTURE_STOPS)};
    }
}
