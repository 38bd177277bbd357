/* The <world> element. */
#include "base/literal.h"
#include "graph/scope.h"

#include <math.h>

static const oro_grid default_world = {.width = 1025, .height = 1025, .spacing = 8};
static const oro_attr size_rules = {.role = ORO_ROLE_DOUBLE, .above = "0", .unit = "m"};
static const oro_attr margin_rules = {.role = ORO_ROLE_DOUBLE, .min = "0", .unit = "m"};
static const oro_attr sea_rules = {.role = ORO_ROLE_DOUBLE, .unit = "m"};
static const oro_attr samples_rules = {.role = ORO_ROLE_NUMBERS,
                                       .flags = ORO_WHOLE_NUMBERS | ORO_REQUIRED,
                                       .min_count = 1,
                                       .max_count = 2};
static const oro_attr origin_rules = {
    .role = ORO_ROLE_NUMBERS, .min_count = 2, .max_count = 2, .unit = "m"};

static const element *find_world(const scope *in)
{
    static const element absent = {.name = "world", .line = 1};
    const element *found = NULL;
    for (size_t i = 0; i < in->root->children.count; i++) {
        const element *child = in->root->children.items[i];
        if (!same(child->name, "world"))
            continue;
        const subject about = subject_of(in, child);
        if (found)
            complain(&about, "line %d has the world already", found->line);
        else
            found = child;
    }
    return found ? found : &absent;
}

/* The text of an attribute, or NULL if it is absent or has been complained of. */
static const char *typed(scope *in, const element *world, const char *name)
{
    value result;
    const bool is_sound = expand_named(in, world, name, &result);
    in->loader->world_failed |= !is_sound;
    return is_sound ? result.text : NULL;
}

static bool check(scope *in, const element *world, const char *name, const char *fault)
{
    const subject about = subject_of(in, world);
    if (fault && !name)
        complain(&about, "%s", fault);
    else
        accept_value(&about, name, fault);
    in->loader->world_failed |= fault != NULL;
    return !fault;
}

static grid_request read_request(scope *in, const element *world)
{
    const char *size = typed(in, world, "size"), *samples = typed(in, world, "samples"),
               *origin = typed(in, world, "origin");
    grid_request request = {0};
    if (size)
        check(in, world, "size", parse_number(size, &size_rules, &request.size));
    if (samples)
        check(in, world, "samples", parse_numbers(samples, &samples_rules, &request.samples));
    if (origin)
        check(in, world, "origin", parse_numbers(origin, &origin_rules, &request.origin));
    return request;
}

static const element *find_world_giver(scope *in, const char *id)
{
    suggestion search = {id, NULL};
    for (size_t i = 0; i < in->root->children.count; i++) {
        const char *its_id = trimmed_attribute(in->root->children.items[i], "id");
        if (its_id && same(its_id, id))
            return in->root->children.items[i];
        suggest(&search, its_id ? its_id : "");
    }
    check(in, in->loader->world, "like",
          format("there is no node \"%s\"%s", id, did_you_mean(&search, "")));
    return NULL;
}

static graph_node *bind_world_giver(scope *in, const char *id)
{
    const element *from = find_world_giver(in, id);
    if (from && attribute_of(from, "if") &&
        !is_switched_on(in, &(binding){.declared = from, .about = subject_of(in, from)})) {
        check(in, in->loader->world, "like",
              format("\"%s\" is switched off; make \"like\" empty then", id));
        return NULL;
    }
    graph_node *node = !from || same(from->name, "use") ? NULL : bind_node(in, from);
    if (node)
        break_if_off(in->loader, node, id);
    if (from && (!node || (node->type && (node->inputs.count || !node->type->outputs.count)) ||
                 attribute_of(from, "pinned")))
        check(in, in->loader->world, "like",
              format("\"%s\" must be a node without inputs that reads a file, and is not pinned",
                     id));
    return node && (node->is_broken || !in->loader->world_failed) ? node : NULL;
}

/* It must not be bound again: it would say the same once more. */
static void leave_out(scope *in, const graph_node *broken)
{
    binding *named = NEW(binding);
    *named = (binding){.declared = broken->about.written,
                       .name = trimmed_attribute(broken->about.written, "id"),
                       .is_broken = true};
    table_add(&in->ids, named->name, named);
    in->loader->world_failed = true;
}

static void apply_settings(const load_request *given, graph *result)
{
    const char *fault = given->seed ? parse_seed(given->seed, &result->seed) : NULL;
    if (fault)
        die_of(OROGRAPH_MISUSE, OF_SETTING(OROGRAPH_SETTING_SEED), "%s", fault);
    grid_request request = {0};
    if (given->samples &&
        ((fault = parse_numbers(given->samples, &samples_rules, &request.samples)) ||
         (fault = apply_grid_request(&result->world, &request))))
        die_of(OROGRAPH_MISUSE, OF_SETTING(OROGRAPH_SETTING_SAMPLES), "%s", fault);
}

static void read_margin(scope *in, const element *world, oro_grid *grid)
{
    const char *margin = typed(in, world, "margin");
    double meters = INFINITY;
    if (!margin || (!same(margin, "auto") &&
                    !check(in, world, "margin", parse_number(margin, &margin_rules, &meters))))
        return;
    grid->margin = (int64_t)fmin(ceil(meters / grid->spacing), (double)ORO_ENDLESS);
    if (grid->margin)
        snap_to_lattice(grid);
}

void begin_world(scope *in, half_loaded *begun)
{
    loader *all = in->loader;
    const element *world = all->world = find_world(in);
    check_element(in, world, "size samples origin seed margin like sea-level");
    const char *seed = typed(in, world, "seed"), *like = typed(in, world, "like"),
               *sea_level = typed(in, world, "sea-level");
    if (seed)
        check(in, world, "seed", parse_seed(seed, &all->graph->seed));
    if (sea_level && *sea_level)
        check(in, world, "sea-level", parse_number(sea_level, &sea_rules, &all->graph->sea_level));

    begun->world = default_world;
    all->world_request = read_request(in, world);
    if (!all->world_failed)
        check(in, world, NULL, apply_grid_request(&begun->world, &all->world_request));
    if (!like || !*like || all->world_failed)
        return;
    begun->world.origin_x = begun->world.origin_y = 0;
    all->survey_home = begun->world;
    begun->world_giver = bind_world_giver(in, like);
}

static oro_numbers pair_of(double first, double second)
{
    double *values = NEW_ARRAY(double, 2);
    values[0] = first;
    values[1] = second;
    return (oro_numbers){values, 2};
}

void anchor_survey(const loader *all, graph_node *node)
{
    const graph_node *giver = all->graph->world_giver;
    if (!giver || giver->about.written != node->about.written)
        return;
    oro_grid laid_out = all->survey_home;
    apply_grid_request(&laid_out, &node->own_grid);
    node->own_grid = (grid_request){oro_grid_length(&laid_out, laid_out.width),
                                    pair_of((double)laid_out.width, (double)laid_out.height),
                                    pair_of(laid_out.origin_x, laid_out.origin_y)};
}

/* Every chunk of an endless world must find the same center, so it is that of the one at zero. */
static void measure_world(loader *all, const oro_grid *written)
{
    const grid_request *request = &all->world_request;
    const bool keeps_size =
        request->size > 0 && (request->samples.count || !all->graph->world_giver);
    const double width = keeps_size ? request->size : oro_grid_length(written, written->width);
    const double length = width * (double)(written->height - 1) / (double)(written->width - 1);
    const bool is_endless = all->graph->world.margin > 0;
    all->world_size = (oro_point){width, length, 0};
    all->world_center = (oro_point){(is_endless ? 0 : written->origin_x) + width / 2,
                                    (is_endless ? 0 : written->origin_y) + length / 2, 0};
}

void finish_world(scope *in, const half_loaded *begun)
{
    loader *all = in->loader;
    graph *result = all->graph;
    result->world = begun->world;
    result->frame = begun->frame;
    result->world_giver = begun->world_giver;
    if (begun->world_giver && begun->world_giver->is_broken)
        leave_out(in, begun->world_giver);
    else if (begun->world_giver)
        check(in, all->world, NULL, cut_grid(&result->world, &all->world_request));
    if (all->world_failed)
        result->world = default_world;
    const oro_grid written = result->world;
    apply_settings(all->request, result);
    read_margin(in, all->world, &result->world);
    measure_world(all, &written);
    all->has_world = true;
}
