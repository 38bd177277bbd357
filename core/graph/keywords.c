#include "graph/keywords.h"

#include "base/port_type.h"
#include "graph/scope.h"

#define TEXT(its_name, ...)                                                                        \
    {                                                                                              \
        .name = (its_name), .role = ORO_ROLE_TEXT, __VA_ARGS__                                     \
    }
#define CHOICE(its_name, words, ...)                                                               \
    {                                                                                              \
        .name = (its_name), .role = ORO_ROLE_CHOICE, .choices = (words), __VA_ARGS__               \
    }
#define ELEMENT(its_name, table, help)                                                             \
    {                                                                                              \
        .name = (its_name), .children = (table), .child_count = ORO_COUNT(table), .doc = (help)    \
    }

static const oro_attr world_attrs[] = {
    {.name = "size", .role = ORO_ROLE_DOUBLE, .preset = "8192", .unit = "m", .doc = "The width."},
    TEXT("samples", .preset = "1025", .doc = "Samples across, or across and down."),
    TEXT("origin", .preset = "0 0", .doc = "The north-west corner, in meters."),
    {.name = "seed",
     .role = ORO_ROLE_INT,
     .preset = "0",
     .doc = "Chooses everything that is random."},
    TEXT("margin",
         .doc = "\"auto\" or meters: makes the world endless, so that chunks share their edges."),
    TEXT("like", .doc = "Takes the grid of a node that reads a file, or cuts the world from it."),
    {.name = "sea-level",
     .role = ORO_ROLE_DOUBLE,
     .unit = "m",
     .slider = "-200 1000",
     .doc = "The height of the sea, for every node that has one."},
};

static const oro_attr param_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED, .doc = "As expressions and <use> know it."),
    CHOICE("type", PARAM_TYPES, .preset = "float", .doc = "What it holds."),
    TEXT("default", .doc = "Its value unless one is given; may use other parameters."),
    {.name = "min", .role = ORO_ROLE_DOUBLE, .doc = "The least allowed."},
    {.name = "max", .role = ORO_ROLE_DOUBLE, .doc = "The most allowed."},
    TEXT("choices", .doc = "The words of a choice, separated by spaces."),
    TEXT("unit", .doc = "Such as m or degrees."),
    TEXT("doc", .doc = "Help."),
};

static const oro_attr input_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED,
         .doc = "An id within this graph, and an attribute of <use>."),
    CHOICE("type", PORT_TYPES, .doc = "What it takes."),
    TEXT("default", .doc = "A number, or a node of this graph, for when nothing is connected."),
    {.name = "optional", .role = ORO_ROLE_BOOL, .doc = "Lets it stay unconnected."},
    TEXT("doc", .doc = "Help."),
};

static const oro_attr output_attrs[] = {
    TEXT("name", .flags = ORO_REQUIRED, .doc = "The port's name."),
    TEXT("from", .flags = ORO_REQUIRED, .doc = "ID or ID.PORT."),
    CHOICE("type", PORT_TYPES, .doc = "What it gives."),
    TEXT("doc", .doc = "Help."),
};

static const oro_attr use_attrs[] = {
    TEXT("id", .doc = "The name by which other nodes refer to this one."),
    TEXT("graph", .flags = ORO_REQUIRED, .doc = "The graph file."),
    TEXT("seed", .preset = "0",
         .doc = "An integer chooses other random results inside; \"inherit\" keeps those that the "
                "nodes would have outside."),
    {.name = "pinned",
     .role = ORO_ROLE_FILE,
     .doc = "The file, from \"orograph pin\", whose contents it gives in place of its outputs."},
    TEXT("mask", .doc = "Blends its first output with its first input."),
    TEXT("like", .doc = "A node whose grid stands in for the world inside."),
    {.name = "if",
     .role = ORO_ROLE_BOOL,
     .doc = "False switches it off; it then passes its first input on."},
    {.name = "repeat",
     .role = ORO_ROLE_INT,
     .min = "0",
     .max = "100000",
     .slider = "0 10",
     .doc = "Uses it so many times, each turn's first output feeding the next one's first input."},
};

static const oro_attr require_attrs[] = {
    TEXT("plugin", .flags = ORO_REQUIRED, .doc = "The name that a plugin states, or \"orograph\"."),
    TEXT("version", .doc = "The earliest that will do, such as 1.2."),
    {.name = "if", .role = ORO_ROLE_BOOL, .doc = "False switches it off."},
};

static const oro_attr keywords[] = {
    ELEMENT("world", world_attrs, "The grid that generators fill, and the seed."),
    ELEMENT("param", param_attrs, "A value that a run or a <use> can set."),
    ELEMENT("input", input_attrs, "An edge that <use> connects."),
    ELEMENT("output", output_attrs, "A port of this graph when it is used as a node."),
    ELEMENT("use", use_attrs,
            "Another graph file as a node. Further attributes set its parameters and inputs."),
    ELEMENT("require", require_attrs, "A plugin that this graph needs."),
};

const orograph_type *const *describe_keywords(void)
{
    LIST(const orograph_type *) all = {0};
    for (const oro_attr *each = keywords; each < keywords + ORO_COUNT(keywords); each++)
        APPEND(all, describe_table(each->name, each->doc, each->children, each->child_count));
    return TERMINATED(all);
}

void suggest_keywords(suggestion *search)
{
    for (size_t i = 0; i < ORO_COUNT(keywords); i++)
        suggest(search, keywords[i].name);
}
