/* The <world> element. */
#include "graph/literal.h"
#include "graph/scope.h"

#include <math.h>

static const oro_grid default_world = {.width = 1025, .height = 1025, .spacing = 8};
static const oro_attr size_rules = {.role = ORO_ROLE_DOUBLE, .above = "0", .unit = "m"};
static const oro_attr margin_rules = {.role = ORO_ROLE_DOUBLE, .min = "0", .unit = "m"};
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

static void take_grid_of(scope *in, const element *world, const char *id, oro_grid *grid)
{
    suggestion search = {id, NULL};
    for (size_t i = 0; i < in->root->children.count; i++) {
        const element *child = in->root->children.items[i];
        const char *its_id = attribute_of(child, "id");
        if (!its_id || !same(trimmed(its_id), id)) {
            suggest(&search, its_id ? its_id : "");
            continue;
        }
        graph_node *node = same(child->name, "use") ? NULL : bind_node(in, child);
        if (!node || (node->type && (node->inputs.count || !node->type->outputs.count)))
            check(in, world, "like",
                  format("\"%s\" must be a node without inputs that reads a file", id));
        else if (node->is_broken || !in->loader->request->measure(node, grid, grid))
            in->loader->world_failed = true;
        /* It must not be bound again: it would say the same once more. */
        if (node && node->is_broken) {
            binding *broken = NEW(binding);
            *broken = (binding){.declared = child, .name = id, .is_broken = true};
            table_add(&in->ids, id, broken);
        }
        return;
    }
    check(in, world, "like", format("there is no node \"%s\"%s", id, did_you_mean(&search, "")));
}

static void apply_flags(const load_request *flags, graph *result)
{
    const char *fault = flags->seed ? parse_seed(flags->seed, &result->seed) : NULL;
    if (fault)
        die(EXIT_USAGE, "--seed: %s", fault);
    grid_request request = {0};
    if (flags->samples &&
        ((fault = parse_numbers(flags->samples, &samples_rules, &request.samples)) ||
         (fault = apply_grid_request(&result->world, &request))))
        die(EXIT_USAGE, "--samples: %s", fault);
}

static void read_margin(scope *in, const element *world, oro_grid *grid)
{
    const char *margin = typed(in, world, "margin");
    double meters = INFINITY;
    if (!margin || (!same(margin, "auto") &&
                    !check(in, world, "margin", parse_number(margin, &margin_rules, &meters))))
        return;
    grid->margin = (int64_t)fmin(ceil(meters / grid->spacing), (double)ENDLESS_MARGIN);
    if (grid->margin)
        snap_to_lattice(grid);
}

void load_world(scope *in)
{
    loader *all = in->loader;
    graph *result = all->graph;
    const element *world = find_world(in);
    check_element(in, world, "size samples origin seed margin like");
    const char *seed = typed(in, world, "seed"), *like = typed(in, world, "like");
    if (seed)
        check(in, world, "seed", parse_seed(seed, &result->seed));

    result->world = default_world;
    const grid_request request = read_request(in, world);
    if (!all->world_failed)
        check(in, world, NULL, apply_grid_request(&result->world, &request));
    if (like && !all->world_failed)
        take_grid_of(in, world, like, &result->world);
    if (like && !all->world_failed)
        check(in, world, NULL, apply_grid_request(&result->world, &request));
    if (all->world_failed)
        result->world = default_world;
    all->world_size =
        request.size > 0 ? request.size : oro_grid_length(&result->world, result->world.width);
    apply_flags(all->request, result);
    read_margin(in, world, &result->world);
    all->has_world = true;
}
