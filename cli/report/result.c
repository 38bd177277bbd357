#include "cli/report/result.h"

#include "base/literal.h"
#include "base/path.h"
#include "base/xml.h"
#include "cli/commands.h"
#include "cli/escape.h"
#include "cli/report/embed.h"

#include <math.h>

#define MAP_ID "orograph-report-map"
#define MAP_FILE ".result.png"
#define PARAM_PREFIX "orograph_report_"

/* The attributes of the graph's preview that the map takes over. */
static const char looks[] = "weights colors water paths points palette sea sea-level sun "
                            "sun-height shadows occlusion grain";

/* Those that decide the sea. They may be expressions, so each is also made a parameter. */
static const char *const sea_attributes[][2] = {{"sea", PARAM_PREFIX "sea"},
                                                {"sea-level", PARAM_PREFIX "level"},
                                                {"palette", PARAM_PREFIX "palette"}};

static const orograph_port *heights_named(orograph_graph *graph, const char *name)
{
    const orograph_port *port;
    const bool is_found = name && orograph_find_port(graph, name, &port) == OROGRAPH_OK;
    return is_found && port->type == ORO_HEIGHTMAP && port->kind == ORO_KIND_HEIGHT ? port : NULL;
}

/* The heights that the last preview shows, or else that the last writer reads, or else the last. */
static const char *find_result(orograph_graph *graph, const element *root, const element **preview)
{
    const char *written = NULL, *any = NULL;
    for (size_t i = 0; i < root->children.count; i++) {
        const element *each = root->children.items[i];
        const char *id = trimmed_attribute(each, "id"), *in = trimmed_attribute(each, "in");
        const orograph_port *own;
        const bool is_writer = !id || orograph_find_port(graph, id, &own) != OROGRAPH_OK;
        any = heights_named(graph, id) ? id : any;
        written = is_writer && heights_named(graph, in) ? in : written;
        *preview = same(each->name, "preview") && heights_named(graph, in) ? each : *preview;
    }
    return *preview ? trimmed_attribute(*preview, "in") : written ? written : any;
}

static void add_attributes(text *xml, const element *from, const char *only)
{
    for (size_t i = 0; from && i < from->attributes.count; i++) {
        const attribute *each = &from->attributes.items[i];
        if (!only || word_index(only, each->name) >= 0)
            text_add(xml, " %s=\"%s\"", each->name, for_markup(each->value));
    }
}

static void add_children(text *xml, const element *parent)
{
    for (size_t i = 0; parent && i < parent->children.count; i++) {
        const element *each = parent->children.items[i];
        text_add(xml, "<%s", each->name);
        add_attributes(xml, each, NULL);
        text_add(xml, ">");
        add_children(xml, each);
        text_add(xml, "</%s>\n", each->name);
    }
}

static void add_map(text *xml, const element *preview, const char *ground, int64_t width)
{
    text_add(xml,
             "<preview id=\"" MAP_ID "\" file=\"" MAP_FILE
             "\" scale-bar=\"false\" in=\"%s\" width=\"%d\"",
             for_markup(ground), (int)width);
    add_attributes(xml, preview, looks);
    text_add(xml, ">");
    add_children(xml, preview);
    text_add(xml, "</preview>\n");
    for (size_t i = 0; preview && i < ORO_COUNT(sea_attributes); i++)
        if (attribute_of(preview, sea_attributes[i][0]))
            text_add(xml, "<param name=\"%s\" type=\"string\" default=\"%s\"/>\n",
                     sea_attributes[i][1], for_markup(attribute_of(preview, sea_attributes[i][0])));
}

const char *aim_at_result(orograph_graph *graph, const char *file, int32_t side)
{
    text contents = {0}, xml = {0};
    const element *root = read_file(file, SIZE_MAX / 2, &contents) && contents.length
                              ? parse_xml(file, &contents)
                              : NULL;
    const element *preview = NULL;
    orograph_observe(graph, NULL);
    const char *ground = root ? find_result(graph, root, &preview) : NULL;
    const orograph_observer observer = console_observer();
    orograph_observe(graph, &observer);
    if (!ground)
        return NULL;
    text_add(&xml, "<graph");
    add_attributes(&xml, root, NULL);
    text_add(&xml, ">\n");
    add_children(&xml, root);
    add_map(&xml, preview, ground, picture_grid(&heights_named(graph, ground)->grid, side).width);
    text_add(&xml, "</graph>\n");
    require(orograph_set_text(graph, xml.bytes, -1));
    require(orograph_set_writers(graph, (const char *[]){MAP_ID, NULL}));
    return ground;
}

const char *embed_result(orograph_graph *graph, const char *workspace)
{
    const orograph_write_options into = {.size = sizeof into, .folder = workspace};
    require(orograph_write(graph, &into, NULL));
    const char *address = embed_file(path_join(workspace, MAP_FILE));
    return address ? address : "";
}

static const char *param_value(orograph_graph *graph, const char *name)
{
    for (const orograph_param *const *param = outline_of(graph)->params; *param; param++)
        if (same((*param)->declared->name, name))
            return format("%s", (*param)->value);
    return NULL;
}

static bool dips_at_edge(const thumbnail *heights)
{
    const int64_t width = heights->picture.grid.width, height = heights->picture.grid.height;
    for (int64_t y = 0; y < height; y++)
        for (int64_t x = 0; x < width; x += y == 0 || y == height - 1 ? 1 : width - 1)
            if (heights->samples[y * width + x] < 0)
                return true;
    return false;
}

/* By the rule that the help of preview's "sea" states. */
double sea_level_of(orograph_graph *graph, const thumbnail *heights)
{
    const char *sea = param_value(graph, PARAM_PREFIX "sea"),
               *given = param_value(graph, PARAM_PREFIX "level"),
               *palette = param_value(graph, PARAM_PREFIX "palette");
    const bool is_dry = palette && word_index("desert moon gray", palette) >= 0;
    int32_t has_sea = given || (!is_dry && heights->high >= 0 && dips_at_edge(heights));
    double level = 0;
    if (sea)
        parse_bool(sea, &has_sea);
    if (given)
        parse_number(given, &(oro_attr){.role = ORO_ROLE_DOUBLE}, &level);
    return has_sea ? level : -INFINITY;
}
