/* A plugin that goes wrong in the way that its attribute names. */
#include <orograph/plugin.h>

typedef struct {
    int32_t fault;
} settings;

enum { NONE, TRAP, WILD_POINTER, ENDLESS_LOOP };

static const oro_attr attrs[] = {
    ORO_INPUT("in", ORO_HEIGHTMAP, .doc = "Any heights."),
    ORO_OUTPUT("height", ORO_HEIGHTMAP, .doc = "The same."),
    ORO_CHOICE(settings, fault, "none", "none trap wild-pointer endless-loop",
               .doc = "What happens."),
};

static void copy_row(const void *self, const oro_row *row)
{
    const volatile int32_t fault = ((const settings *)self)->fault;
    if (fault == TRAP)
        __builtin_trap();
    if (fault == WILD_POINTER)
        *(volatile char *)UINTPTR_MAX = 0;
    while (fault == ENDLESS_LOOP)
        continue;
    for (int32_t i = 0; i < row->count; i++)
        row->out[0][i] = row->in[0][i];
}

static const oro_node_type node = ORO_NODE(settings, attrs, .name = "test.faults",
                                           .flags = ORO_LOCAL, .row = copy_row, .doc = "Fails.");

ORO_PLUGIN(&node)
