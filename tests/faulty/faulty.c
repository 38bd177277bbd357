/* Nodes that each break one rule, for the tests of "orograph plugin check" and of the engine. */
#include <orograph/plugin.h>

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .halo = 1, .doc = "Anything."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "Something wrong."),
};

static const oro_attr undocumented_attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "Anything."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = NULL),
};

static void fill(const oro_row *row, float value)
{
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = value;
}

static void sound(const void *self, const oro_row *row)
{
    (void)self;
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = row->in[0][i + 1] - row->in[0][i - 1];
}

static void blocky(const void *self, const oro_row *row)
{
    (void)self;
    fill(row, (float)row->x);
}

static void note_thread(void *self, oro_node *node)
{
    (void)node;
    *(pthread_t *)self = pthread_self();
}

static void threaded(const void *self, const oro_row *row)
{
    usleep(100);
    fill(row, pthread_equal(*(const pthread_t *)self, pthread_self()) ? 0 : 1);
}

static void vectorized(const void *self, const oro_row *row)
{
    (void)self;
#ifdef __AVX2__
    fill(row, 2);
#else
    fill(row, 1);
#endif
}

/* The comparison hides the stray read from any check that only looks for NaN. */
static void greedy(const void *self, const oro_row *row)
{
    (void)self;
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = row->in[0][i + 2] > row->in[0][i] ? 1 : 0;
}

static void lazy(const void *self, const oro_row *row)
{
    if (row->y != 3)
        sound(self, row);
}

static void sloppy(const void *self, const oro_row *row)
{
    sound(self, row);
    row->out[0][row->count] = 0;
}

static void invalid(const void *self, const oro_row *row)
{
    (void)self;
    fill(row, row->y == 5 ? NAN : 0);
}

static void crashing(const void *self, const oro_row *row)
{
    (void)self, (void)row;
    raise(SIGSEGV);
}

/* Holds a run at a known point for as long as the file "hold" exists. */
static void waiting(const void *self, const oro_row *row)
{
    while (access("hold", F_OK) == 0)
        usleep(10000);
    sound(self, row);
}

static void stubborn(void *self, oro_node *node)
{
    (void)node;
    for (volatile pthread_t *count = self;;)
        *count += 1;
}

static void overrun(void *self, oro_node *node)
{
    (void)self;
    ((volatile char *)oro_alloc(node, 10, 1))[10] = 1;
}

static void square(void *self, oro_node *node)
{
    (void)self;
    volatile float *samples = oro_alloc(node, node->grid.width * node->grid.width, sizeof(float));
    samples[node->grid.width * node->grid.height - 1] = 1;
}

static void homebound(void *self, oro_node *node)
{
    (void)self;
    volatile float *row = oro_alloc(node, node->grid.width, sizeof(float));
    row[(int64_t)(oro_grid_x(&node->grid, 0) / node->grid.spacing)] = 1;
}

#define FAULTY(its_name, table, ...)                                                               \
    static const oro_node_type its_name##_node =                                                   \
        ORO_NODE(pthread_t, table, .name = "faulty." #its_name, .doc = "For a test.",              \
                 .example = "<perlin id='n'/><faulty." #its_name " in='n'/>", __VA_ARGS__)

FAULTY(sound, attrs, .row = sound);
FAULTY(blocky, attrs, .row = blocky);
FAULTY(threaded, attrs, .build = note_thread, .row = threaded);
FAULTY(vectorized, attrs, .row = vectorized);
FAULTY(greedy, attrs, .row = greedy);
FAULTY(lazy, attrs, .row = lazy);
FAULTY(sloppy, attrs, .row = sloppy);
FAULTY(invalid, attrs, .row = invalid);
FAULTY(crashing, attrs, .row = crashing);
FAULTY(waiting, attrs, .row = waiting);
FAULTY(stubborn, attrs, .build = stubborn, .row = sound);
FAULTY(overrun, attrs, .build = overrun, .row = sound);
FAULTY(square, attrs, .build = square, .row = sound);
FAULTY(homebound, attrs, .build = homebound, .row = sound);
FAULTY(mute, undocumented_attrs, .row = blocky);

ORO_PLUGIN(&sound_node, &blocky_node, &threaded_node, &vectorized_node, &greedy_node, &lazy_node,
           &sloppy_node, &invalid_node, &crashing_node, &waiting_node, &stubborn_node,
           &overrun_node, &square_node, &homebound_node, &mute_node)
