#include "gdal/kml.h"

#include <cpl_minixml.h>
#include <cpl_string.h>
#include <math.h>
#include <orograph/kit/decimal.h>

enum { DEEPEST_ELEMENT = 64 };

#define SPACES " \t\r\n"

typedef struct {
    feature_list *list;
    json_t *keep, *properties;
    ARRAY(double) lifts; /* above the ground, for each point of this placemark */
    bool has_layer;      /* the one that was asked for */
} kml_reader;

static bool is_element(const CPLXMLNode *at, const char *const *names)
{
    return at->eType == CXT_Element && is_one_of(at->pszValue, names);
}

/* KML has no types to speak of, so what reads as a number is one, unless it is a code like 007. */
static void add_value(kml_reader *r, const char *name, const char *text)
{
    double number;
    const bool is_number = *text && !(text[0] == '0' && text[1] >= '0') &&
                           decimal_scan(text, strlen(text), '.', &number) == strlen(text);
    if (*text)
        json_object_set_new(r->properties, name,
                            is_number ? json_real(number) : text_value(r->list->node, text));
}

static void add_data(kml_reader *r, const CPLXMLNode *parent)
{
    for (const CPLXMLNode *at = parent ? parent->psChild : NULL; at; at = at->psNext)
        if (is_element(at, WORDS("Data", "SimpleData")))
            add_value(r, CPLGetXMLValue(at, "name", ""),
                      CPLGetXMLValue(at, EQUAL(at->pszValue, "Data") ? "value" : NULL, ""));
}

/* Takes one position off the text. Its numbers are parted by commas, or in a track by spaces. */
static const char *add_position(kml_reader *r, const char *text, const char *mode, bool is_track)
{
    double numbers[3] = {0, 0, NAN};
    int32_t count = 0;
    for (bool goes_on = true; goes_on && count < 3; count++) {
        const size_t length = decimal_scan(text, strcspn(text, "," SPACES), '.', &numbers[count]);
        text += length + strspn(text + length, SPACES);
        goes_on = is_track ? *text : *text == ',';
        text += strspn(text, "," SPACES);
        if (!length || !isfinite(numbers[count]) || (count == 0 && !goes_on))
            reject(r->list, "a position must be longitude,latitude and perhaps a height");
        goes_on &= *text != 0;
    }
    const bool is_lifted = STARTS_WITH(mode, "relativeTo") && oro_given(numbers[2]);
    ARRAY_PUSH(r->list->node, &r->lifts, is_lifted ? numbers[2] : 0);
    paths_add(&r->list->lines,
              (oro_point){numbers[0], numbers[1], EQUAL(mode, "absolute") ? numbers[2] : NAN}, NAN);
    return text;
}

static void add_shape(kml_reader *r, const CPLXMLNode *shape, const char *mode)
{
    paths_builder *lines = &r->list->lines;
    const bool is_point = EQUAL(shape->pszValue, "Point");
    if (is_point != (r->list->source->type == ORO_POINTS)) {
        r->list->skipped++;
        return;
    }
    for (const CPLXMLNode *at = shape->psChild; at; at = at->psNext) {
        const char *text =
            is_element(at, WORDS("coordinates", "coord")) ? CPLGetXMLValue(at, NULL, "") : "";
        for (text += strspn(text, SPACES); *text;)
            text = add_position(r, text, mode, EQUAL(at->pszValue, "coord"));
    }
    if (is_point)
        return;
    if (lines->points.count - lines->open > 1)
        end_line(r->list, EQUAL(shape->pszValue, "LinearRing"));
    else
        paths_end(lines, 0);
    /* A ring may have been closed, or a lone position dropped. */
    const int64_t count = lines->points.count - r->list->open.first;
    if (r->lifts.count < count)
        ARRAY_PUSH(r->list->node, &r->lifts,
                   r->lifts.items[ARRAY_LAST(&lines->starts) - r->list->open.first]);
    r->lifts.count = count;
}

static void add_shapes(kml_reader *r, const CPLXMLNode *parent, const char *mode, int32_t depth)
{
    mode = CPLGetXMLValue(parent, "altitudeMode", mode);
    if (is_element(parent, WORDS("Point", "LineString", "LinearRing", "Track")))
        add_shape(r, parent, mode);
    else
        for (const CPLXMLNode *at = parent->psChild; at && depth < DEEPEST_ELEMENT; at = at->psNext)
            if (at->eType == CXT_Element)
                add_shapes(r, at, mode, depth + 1);
}

static void add_lifts(kml_reader *r)
{
    int64_t first = 0;
    while (first < r->lifts.count && r->lifts.items[first] == 0)
        first++;
    if (first == r->lifts.count)
        return;
    json_object_set_new(r->properties, ABOVE_GROUND_FIELD, json_array());
    for (int64_t i = 0; i < r->lifts.count; i++)
        json_array_append_new(json_object_get(r->properties, ABOVE_GROUND_FIELD),
                              json_real(r->lifts.items[i]));
}

static void add_placemark(kml_reader *r, CPLXMLNode *placemark)
{
    r->properties = json_object();
    if (json_array_append_new(r->keep, r->properties) != 0)
        reject(r->list, "there is no memory for it");
    for (const char *const *name = WORDS("name", "description"); *name; name++)
        if (*CPLGetXMLValue(placemark, *name, ""))
            json_object_set_new(r->properties, *name,
                                text_value(r->list->node, CPLGetXMLValue(placemark, *name, "")));
    const CPLXMLNode *data = CPLGetXMLNode(placemark, "ExtendedData");
    add_data(r, data);
    for (const CPLXMLNode *at = data ? data->psChild : NULL; at; at = at->psNext)
        if (is_element(at, WORDS("SchemaData")))
            add_data(r, at);

    r->lifts.count = 0;
    begin_feature(r->list, r->properties);
    add_shapes(r, placemark, "clampToGround", 0);
    add_lifts(r);
    end_feature(r->list);
    oro_progress(r->list->node, 0);
}

/* A layer is a folder or a document, with all that is in it. */
static void add_folder(kml_reader *r, CPLXMLNode *first, bool is_wanted, int32_t depth)
{
    const char *layer = r->list->source->channel_name;
    if (depth > DEEPEST_ELEMENT)
        reject(r->list, "its folders are nested too deeply");
    for (CPLXMLNode *at = first; at; at = at->psNext) {
        if (is_wanted && is_element(at, WORDS("Placemark")))
            add_placemark(r, at);
        if (!is_element(at, WORDS("kml", "Document", "Folder")))
            continue;
        const bool is_layer = layer && EQUAL(layer, CPLGetXMLValue(at, "name", ""));
        r->has_layer |= is_layer;
        add_folder(r, at->psChild, is_wanted || is_layer, depth + 1);
    }
}

void read_kml(session *s, const char *name, feature_list *list, json_t *keep)
{
    CPLXMLNode *tree = own(s, XML_TREE, CPLParseXMLFile(name));
    if (!tree)
        fail_to_read(s, list->source->path);
    CPLStripXMLNamespace(tree, NULL, TRUE);
    kml_reader r = {.list = list, .keep = keep};
    const char *layer = list->source->channel_name;
    add_folder(&r, tree, !layer, 0);
    if (layer && !r.has_layer)
        oro_fail(s->node, "%s has no folder \"%s\"; give one's name as \"layer\"",
                 list->source->path, layer);
    oro_release(s->node, r.lifts.items);
}
