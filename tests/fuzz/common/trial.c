/* The services are the real host's, except for files and threads. All callbacks go inside one
 * `attempt`, as prepare does, so that a refusal ends only that. */
#include "trial.h"

#include "compute/activity.h"
#include "geometry.h"
#include "plan/host.h"
#include "plan/plan.h"

/* More samples than these add time and no coverage. */
enum { MOST_SAMPLES = 1 << 14, CORNER = 3, MOST_INPUTS = 16, MOST_OUTPUTS = 2 };

static const usage *chosen;
static const trial *given;

static oro_stream *open_fake(oro_node *node, const char *path, int32_t may_be_absent)
{
    (void)node;
    /* All else that lies beside a file is GDAL's to parse. */
    return may_be_absent && !(given->sidecar && ends_with(path, given->sidecar))
               ? NULL
               : (oro_stream *)&given->file;
}

static int64_t size_of_fake(oro_node *node, oro_stream *stream)
{
    (void)node;
    const fake_file *file = (const fake_file *)stream;
    return file->size ? file->size : (int64_t)file->contents.size;
}

static int64_t read_fake(oro_node *node, oro_stream *stream, int64_t offset, void *into,
                         int64_t count)
{
    const slice contents = ((const fake_file *)stream)->contents;
    REQUIRE(offset >= 0 && count >= 0);
    const int64_t left = size_of_fake(node, stream) - offset;
    const size_t total = (size_t)(left < 0 ? 0 : left < count ? left : count);
    for (size_t done = 0, piece; done < total; done += piece) {
        const size_t from = ((size_t)offset + done) % contents.size;
        piece = contents.size - from < total - done ? contents.size - from : total - done;
        memcpy((char *)into + done, contents.bytes + from, piece);
    }
    return (int64_t)total;
}

static void close_fake(oro_node *node, oro_stream *stream)
{
    (void)node, (void)stream;
}

static const oro_codec *chosen_codec(oro_node *node, const char *path, uint32_t type)
{
    (void)node, (void)path, (void)type;
    const codec_entry **entry = fuzz_runtime.plugins.codecs.items;
    while (!same((*entry)->name, chosen->codec))
        entry++;
    return open_codec(*entry);
}

static void one_by_one(oro_node *node, int64_t count, oro_task *task, void *context)
{
    for (int64_t i = 0; i < count; i++) {
        const uint64_t mark = oro_scratch_mark(node);
        task(node, context, i);
        oro_scratch_rewind(node, mark);
    }
}

static void ignore_progress(oro_node *node, double fraction)
{
    (void)node, (void)fraction;
}

static oro_host stand_in(void)
{
    oro_host host = host_services;
    host.open = open_fake;
    host.stream_size = size_of_fake;
    host.read_bytes = read_fake;
    host.try_read_bytes = read_fake;
    host.close = close_fake;
    host.find_reader = chosen_codec;
    host.parallel = one_by_one;
    host.progress = ignore_progress;
    return host;
}

static void fill_block(step *one, oro_rect rect)
{
    static float heights[CORNER * CORNER] = {0, 1, -1, 0.5F, 90, -180, 1e-40F, 3e38F, 2};
    oro_view in[MOST_INPUTS], out[MOST_OUTPUTS];
    for (int32_t i = 0; i < MOST_INPUTS; i++)
        in[i] = (oro_view){heights, CORNER, 0};
    for (int32_t i = 0; i < MOST_OUTPUTS; i++)
        out[i] = oro_scratch_view(&one->node, 1, rect);
    one->type->declared.block(one->self,
                              &(oro_block){sizeof(oro_block), &one->node, rect, in, out});
}

static void fill_corners(step *one)
{
    const oro_grid *grid = &one->node.grid;
    const int32_t width = grid->width < CORNER ? (int32_t)grid->width : CORNER;
    const int32_t height = grid->height < CORNER ? (int32_t)grid->height : CORNER;
    fill_block(one, (oro_rect){0, 0, width, height});
    fill_block(one, (oro_rect){grid->width - width, grid->height - height, width, height});
}

/* Building would go through all of a repeated file, so the codec gives just its last row. */
static void read_last_row(oro_node *node)
{
    const oro_codec *codec = chosen_codec(node, given->text, ORO_HEIGHTMAP);
    oro_source source = {
        .size = sizeof source, .path = given->text, .stream = oro_open(node, given->text)};
    codec->probe(node, &source);
    const oro_rect row = {0, source.height - 1, (int32_t)source.width, 1};
    const oro_view into = oro_scratch_view(node, 1, row);
    codec->region(node, &source, row, &into);
}

static void call_node(void *data)
{
    step *one = data;
    const oro_node_type *type = &one->type->declared;
    type->prepare(one->self, &one->node);
    if (given->file.size)
        read_last_row(&one->node);
    if (chosen->is_only_prepared || given->file.size ||
        (type->block && one->node.memory > MOST_SAMPLES * sizeof(float)))
        return;
    if (type->build)
        type->build(one->self, &one->node);
    if (type->block)
        fill_corners(one);
    else
        use_geometry(one->node.out[0]->type, one->node.out[0]->geometry);
}

static const graph_node *bind_element(const char *xml)
{
    const int64_t errors = error_count();
    arena *usual = use_arena(&fuzz_runtime.plugins.host.memory);
    load_request request = {.plugins = &fuzz_runtime.plugins, .file = "trial.xml"};
    text_add(&request.contents, "<graph version='2'>%s</graph>", xml);
    const half_loaded begun = begin_loading(&request);
    const graph *loaded = finish_loading(&begun);
    use_arena(usual);
    REQUIRE(error_count() == errors);
    return loaded->nodes.items[0];
}

static char *copy_for(step *one, const void *items, int64_t count, size_t size)
{
    return memcpy(oro_alloc(&one->node, count, size), items, (size_t)count * size);
}

static void fill_self(step *one)
{
    const oro_node_type *type = &one->type->declared;
    char *owner = one->self = copy_for(one, one->origin->self, 1, type->self_size);
    if (!given->attribute)
        return;
    const oro_attr *row =
        find_attr(type->attrs, type->attr_count, given->child ? given->child : given->attribute);
    if (given->child) {
        oro_children *children = (oro_children *)(owner + row->offset);
        children->items = owner = copy_for(one, children->items, children->count, row->child_size);
        owner += (children->count - 1) * row->child_size;
        row = find_attr(row->children, row->child_count, given->attribute);
    }
    memcpy(owner + row->offset, &given->text, sizeof given->text);
}

void try_node(usage *how, const trial *with)
{
    static const oro_grid world = {.width = 33, .height = 17, .spacing = 8};
    if (!how->bound)
        how->bound = bind_element(how->element);
    chosen = how;
    given = with;

    const graph_node *origin = how->bound;
    oro_port inputs[MOST_INPUTS] = {{.georef = how->ground}}, outputs[MOST_OUTPUTS];
    oro_port *in[MOST_INPUTS], *out[MOST_OUTPUTS];
    for (size_t i = 0; i < MOST_INPUTS; i++) {
        in[i] = &inputs[i];
        in[i]->type = i < origin->inputs.count && origin->inputs.items[i].typed ? ORO_HEIGHTMAP : 0;
    }
    for (size_t i = 0; i < MOST_OUTPUTS; i++) {
        out[i] = &outputs[i];
        *out[i] = (oro_port){.type = origin->type->outputs.items[0]->types,
                             .channels = 1,
                             .georef = how->ground,
                             .wanted = 1};
    }
    const oro_host host = stand_in();
    step one = {.node = {.host = &host,
                         .in = in,
                         .in_count = (int32_t)origin->inputs.count,
                         .out = out,
                         .world = &world,
                         .grid = world,
                         .finest = world},
                .run = new_evaluation(&fuzz_runtime, NULL, NULL),
                .memory.budget = &fuzz_runtime.memory,
                .prepared_memory.budget = &fuzz_runtime.memory,
                .origin = origin,
                .type = origin->type};
    fill_self(&one);
    attempt(&one, call_node);
    release_step(&one);
    memory_give_back_all(&one.prepared_memory);
    free_evaluation(one.run);
}
