/* Each layer's gradient, as a table: from its stops, its picture, or its one color. */
#include "common/layer_names.h"
#include "surface/colorize/colorize.h"

#define CLIFF_SHARE 0.75f /* of the color of scree */
#define SCREE_PALING 1.1f /* broken stone is paler than a weathered face */

static const layer *layer_named(const colorize *c, const char *name)
{
    const layer *layers = c->layer.items;
    for (int64_t k = 0; k < c->layer.count; k++)
        if (strcmp(layers[k].name, name) == 0)
            return &layers[k];
    return NULL;
}

static int32_t material_of(const colorize *c, const char *name)
{
    const layer *own = layer_named(c, name);
    return own && own->material != ORO_ABSENT ? own->material : material_named(name);
}

/* Copies a layer's stops, if there is somewhere to, and counts them. */
static int64_t gather_stops(const colorize *c, const char *name, stop *into)
{
    const stop *stops = c->stop.items;
    int64_t count = 0;
    for (int64_t k = 0; k < c->stop.count; k++) {
        const bool belongs = stops[k].layer && strcmp(stops[k].layer, name) == 0;
        if (belongs && into)
            into[count] = stops[k];
        count += belongs;
    }
    return count;
}

static bool has_picture(const oro_node *node, const layer *own)
{
    return own && node->in[own->picture]->type;
}

/* Scree does, unless the author has given it colors. */
static bool takes_after_cliffs(const colorize *c, const oro_node *node, const char *name)
{
    return c->cliff_count > 0 && material_of(c, name) == SCREE && !gather_stops(c, name, NULL) &&
           !has_picture(node, layer_named(c, name));
}

static void check_children(const colorize *c, oro_node *node)
{
    const layer *layers = c->layer.items;
    const stop *stops = c->stop.items;
    for (int64_t k = 0; k < c->layer.count; k++) {
        if (!has_weights(node->in[IN]))
            oro_fail(node, "has a <layer>, but \"in\" gives no weights");
        find_layer(node, "in", node->in[IN], layers[k].name);
        if (layer_named(c, layers[k].name) != &layers[k])
            oro_fail(node, "two layers are named \"%s\"; keep one", layers[k].name);
        if (has_picture(node, &layers[k]) && gather_stops(c, layers[k].name, NULL))
            oro_fail(node, "the layer \"%s\" has both stops and a \"picture\"; keep one",
                     layers[k].name);
        if (has_picture(node, &layers[k]))
            ask_for_picture(node, &layers[k]);
    }
    for (int64_t k = 0; k < c->stop.count && stops[k].layer; k++) {
        find_layer(node, "in", node->in[IN], stops[k].layer);
        if (stops[k].at < 0 || stops[k].at > 1)
            oro_fail(node, "a layer's gradient runs from 0 to 1, but \"%s\" has a stop at %g",
                     stops[k].layer, stops[k].at);
        if (stops[k].color.a < 1)
            oro_fail(node, "a stop of \"%s\" is translucent, which a layer's may not be",
                     stops[k].layer);
    }
}

void plan_looks(colorize *c, oro_node *node)
{
    const oro_port *in = node->in[IN];
    check_children(c, node);
    if (!has_weights(in))
        return;
    for (int32_t k = 0; k < in->channels && c->cliff_count < MOST_CLIFFS; k++)
        if (material_of(c, in->names[k]) == ROCK)
            c->cliffs[c->cliff_count++] = k;
    bool has_scree = false;
    for (int32_t k = 0; k < in->channels; k++)
        has_scree |= takes_after_cliffs(c, node, in->names[k]);
    c->cliff_count = has_scree ? c->cliff_count : 0;
}

static float shaded(float own, float other, shade by)
{
    return oro_minf(oro_mixf(own * by.gain, other, by.share), 1);
}

static void stops_around(oro_color color, const material *m, stop stops[SHADES])
{
    for (int32_t k = 0; k < SHADES; k++) {
        const shade by = m->shades[k];
        const oro_color other = hex_color(by.toward);
        stops[k] = (stop){.at = (float)k / (SHADES - 1),
                          .color = {shaded(color.r, other.r, by), shaded(color.g, other.g, by),
                                    shaded(color.b, other.b, by), 1}};
    }
}

static void tabulate(const stop *stops, int64_t count, look *into)
{
    float places[TONES], parts[3][TONES], spare[TONES];
    for (int32_t i = 0; i < TONES; i++)
        places[i] = (float)i / TONES;
    color_by_stops(&(canvas){TONES, 3, {parts[0], parts[1], parts[2]}, spare}, places, stops,
                   count);
    const float *roughness = into->material->roughness;
    for (int32_t i = 0; i < TONES; i++)
        memcpy(into->tones[i],
               (float[]){parts[0][i], parts[1][i], parts[2][i],
                         oro_mixf(roughness[0], roughness[1], places[i])},
               sizeof into->tones[i]);
}

static void color_look(const colorize *c, oro_node *node, int32_t channel, look *into)
{
    const char *name = node->in[IN]->names[channel];
    const layer *own = layer_named(c, name);
    *into = (look){channel, NO_CLIFF, .material = &materials[material_of(c, name)]};
    stop *stops = oro_scratch(node, c->stop.count + PICTURE_STOPS, sizeof *stops);
    int64_t count = gather_stops(c, name, stops);
    if (has_picture(node, own)) {
        stops_of_picture(node, own->picture, stops);
        count = PICTURE_STOPS;
    } else if (count == 0) {
        stops_around(layer_color(node->in[IN], channel), into->material, stops);
        count = SHADES;
    }
    tabulate(stops, count, into);
}

static void take_after(const look *cliff, look *scree)
{
    for (int32_t i = 0; i < TONES; i++)
        for (int32_t k = 0; k < 3; k++)
            scree->tones[i][k] = oro_mixf(
                scree->tones[i][k], oro_minf(SCREE_PALING * cliff->tones[i][k], 1), CLIFF_SHARE);
}

static void make_neutral_look(colorize *c, oro_node *node)
{
    stop stops[SHADES];
    c->looks = oro_alloc(node, c->look_count = 1, sizeof *c->looks);
    *c->looks = (look){.cliff = NO_CLIFF, .material = &materials[SOIL]};
    stops_around((oro_color){NEUTRAL, NEUTRAL, NEUTRAL, 1}, c->looks->material, stops);
    tabulate(stops, SHADES, c->looks);
}

void make_looks(colorize *c, oro_node *node)
{
    const oro_port *in = node->in[IN];
    if (!has_weights(in)) {
        make_neutral_look(c, node);
        return;
    }
    look *own = oro_scratch(node, in->channels, sizeof *own);
    int32_t count = 0;
    for (int32_t k = 0; k < in->channels; k++) {
        color_look(c, node, k, &own[k]);
        count += takes_after_cliffs(c, node, in->names[k]) ? c->cliff_count : 1;
    }
    c->looks = oro_alloc(node, c->look_count = count, sizeof *c->looks);
    look *next = c->looks;
    for (int32_t k = 0; k < in->channels; k++) {
        if (!takes_after_cliffs(c, node, in->names[k])) {
            *next++ = own[k];
            continue;
        }
        for (int32_t cliff = 0; cliff < c->cliff_count; cliff++, next++) {
            *next = own[k];
            next->cliff = c->cliff_count > 1 ? cliff : NO_CLIFF;
            take_after(&own[c->cliffs[cliff]], next);
        }
    }
}
