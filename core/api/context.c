/* Opening and closing a context. */
#include "api/context.h"

#include "base/literal.h"
#include "base/path.h"
#include "base/sized.h"
#include "compute/activity.h"
#include "graph/keywords.h"
#include "plan/host.h"

#include <stdlib.h>

enum { LARGEST_BLOCK = 8192 };
static const uint64_t MOST_REMEMBERED = (uint64_t)2 << 30;

/* Without a memory cache, tiles are still kept within one run. Their room grows as a plan needs. */
static const uint64_t LEAST_IN_TILES = 16 << 20;

const char *orograph_version(void)
{
    return PACKAGE_VERSION;
}

orograph_status call_on_context(orograph_context *context, void (*work)(void *data), void *data)
{
    pthread_mutex_lock(&context->lock);
    log_truncate(&context->log, 0);
    arena_empty(&context->call_memory);
    const orograph_status status = enter(&context->calling, &context->call_memory, work, data);
    pthread_mutex_unlock(&context->lock);
    return status;
}

string_list includes_of(const orograph_context *context)
{
    string_list folders = {0};
    const char *now = context->includes.count ? path_resolved(".") : NULL;
    for (size_t i = 0; i < context->includes.count; i++)
        APPEND(folders, path_given_in(context->opened_in, now, context->includes.items[i]));
    return folders;
}

static isa isa_named(const char *name)
{
    int32_t set = (int32_t)best_isa();
    const char *fault = name ? parse_choice(name, "baseline avx2 avx512", &set) : NULL;
    if (fault)
        die_of(OROGRAPH_MISUSE, OF_SETTING(OROGRAPH_SETTING_ISA), "%s", fault);
    if ((isa)set > best_isa())
        die_of(OROGRAPH_MISUSE, OF_SETTING(OROGRAPH_SETTING_ISA),
               "this processor has no %s; its best is %s", name, isa_name(best_isa()));
    return (isa)set;
}

typedef struct {
    orograph_context *context;
    orograph_options options;
    const char *first_plugin;
} opening;

static void fill_context(void *data)
{
    const opening *asked = data;
    const orograph_options *options = &asked->options;
    orograph_context *context = asked->context;
    registry *plugins = &context->shared.plugins;
    if (options->threads < 0)
        die(OROGRAPH_MISUSE, "the number of threads is negative");
    if (options->block < 0 || options->block > LARGEST_BLOCK)
        die(OROGRAPH_MISUSE, "a block's side is limited to %d samples", LARGEST_BLOCK);
    plugins->host.set = isa_named(options->isa);

    use_arena(&plugins->host.memory);
    context->shared.cache_folder =
        options->cache_folder ? format("%s", path_resolved(options->cache_folder)) : NULL;
    context->opened_in = format("%s", path_resolved("."));
    context->includes = copy_strings(options->include_folders);
    if (asked->first_plugin)
        context->first_module = registry_add_file(plugins, format("%s", asked->first_plugin));
    for (const oro_plugin *const *linked = options->plugins; linked && *linked; linked++)
        registry_add_linked(plugins, *linked);
    /* Plugins are opened when they are first used, perhaps in another current folder. */
    const string_list folders = copy_strings(options->plugin_folders);
    for (size_t i = 0; i < folders.count; i++)
        folders.items[i] = path_join(context->opened_in, folders.items[i]);
    registry_add_folders(plugins, &folders);
    context->keywords = describe_keywords();
}

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t cache_capacity(int64_t asked, uint64_t budget_limit)
{
    return asked > 0   ? lesser((uint64_t)asked, budget_limit)
           : asked < 0 ? lesser(budget_limit / 4, LEAST_IN_TILES)
                       : lesser(budget_limit / 2, MOST_REMEMBERED);
}

static void start_runtime(runtime *shared, const orograph_options *options, void *user)
{
    *shared = (runtime){.remembers = options->memory_cache >= 0,
                        .host = &host_services,
                        .block = options->block,
                        .cache_size = options->cache_size};
    registry_start(&shared->plugins, ISA_BASELINE);
    budget_start(&shared->memory, options->memory);
    lru_start(&shared->cache, &shared->memory,
              cache_capacity(options->memory_cache, shared->memory.limit));
    shared->cache.most_capacity = shared->remembers ? 0 : shared->memory.limit / 4 * 3;
    pool_start(&shared->threads, options, user);
}

orograph_status open_context_with(const char *first_plugin, const orograph_options *options,
                                  orograph_context **context)
{
    opening asked = {.context = *context = malloc(sizeof **context), .first_plugin = first_plugin};
    orograph_context *made = asked.context;
    if (!made)
        return OROGRAPH_FAILED;
    copy_sized(&asked.options, sizeof asked.options, options);
    *made = (orograph_context){
        .lock = PTHREAD_MUTEX_INITIALIZER, .calling.log = &made->log, .call_memory = EMPTY_ARENA};
    log_start(&made->log, asked.options.observer);
    start_runtime(&made->shared, &asked.options, made->log.observer.user);
    return call_on_context(made, fill_context, &asked);
}

orograph_status orograph_context_open(const orograph_options *options, orograph_context **context)
{
    return open_context_with(NULL, options, context);
}

void orograph_context_close(orograph_context *context)
{
    if (!context)
        return;
    pool_end(&context->shared.threads);
    lru_end(&context->shared.cache);
    registry_end(&context->shared.plugins);
    arena_empty(&context->call_memory);
    log_end(&context->log);
    free(context);
}

const orograph_diagnostic *const *orograph_context_diagnostics(orograph_context *context)
{
    return log_items(&context->log);
}

void orograph_thread_activity(orograph_activity *activity)
{
    const step *one = this_worker()->current;
    orograph_activity now = {.size = activity->size};
    if (module_being_opened()) {
        now.is_loading = 1;
        now.plugin = module_being_opened();
    } else if (one) {
        const subject *about = &one->origin->about;
        now.plugin = one->type->module ? one->type->module->loaded : NULL;
        now.node = one->origin->id;
        now.title = about->title;
        now.place = (orograph_place){about->at.file, about->at.line, about->at.column};
    }
    memcpy(activity, &now, activity->size < sizeof now ? activity->size : sizeof now);
}
