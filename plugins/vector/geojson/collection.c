#include "vector/geojson/collection.h"

#include "common/json.h"

#include <strings.h>

enum { PARSING = JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, FEATURES_PER_POLL = 1024 };

#define SPACES " \t\n"

bool is_type(json_t *object, const char *type)
{
    const char *own = json_string_value(member(object, "type"));
    return own && strcasecmp(own, type) == 0;
}

static void parse_whole(collection_parser *p)
{
    json_error_t error;
    json_decref(p->root);
    p->root = json_loads(p->text, PARSING, &error);
    if (!p->root)
        oro_fail(p->list->node, "%s:%d: not valid JSON: %s, in column %d", p->list->source->path,
                 error.line, is_printable(error.text) ? error.text : "a control character",
                 error.column);
}

static void require(collection_parser *p, bool is_valid)
{
    if (is_valid)
        return;
    parse_whole(p); /* for Jansson's words */
    reject(p->list, "there is no memory for it");
}

static bool takes(collection_parser *p, char sign)
{
    p->at += strspn(p->at, SPACES);
    const bool is_there = *p->at == sign;
    p->at += is_there && sign;
    return is_there;
}

/* It lasts until the next is taken. */
static json_t *take_value(collection_parser *p)
{
    json_error_t end;
    json_decref(p->feature);
    p->feature = json_loads(p->at, PARSING | JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
    require(p, p->feature && end.position > 0);
    p->at += end.position;
    return p->feature;
}

static void take_features(collection_parser *p)
{
    if (takes(p, ']'))
        return;
    do {
        p->read_feature(p->list, take_value(p));
        if (p->list->open.properties)
            add_item(p->list->node, p->properties, json_incref(p->list->open.properties));
        if (p->list->number % FEATURES_PER_POLL == 0)
            oro_progress(p->list->node, 0);
    } while (takes(p, ','));
    require(p, takes(p, ']'));
}

static void take_member(collection_parser *p)
{
    oro_node *node = p->list->node;
    const char *name = json_string_value(take_value(p));
    require(p, name && takes(p, ':'));
    char *key = oro_format(node, "%s", name);
    require(p, !json_object_get(p->root, key));
    if (strcmp(key, "features") == 0 && is_type(p->root, "FeatureCollection") && takes(p, '[')) {
        add_member(node, p->root, key, json_array());
        take_features(p);
    } else {
        add_member(node, p->root, key, json_incref(take_value(p)));
    }
    oro_release(node, key);
}

void parse_collection(collection_parser *p)
{
    p->at = p->text;
    if (!takes(p, '{') || takes(p, '}')) {
        parse_whole(p);
        return;
    }
    p->root = json_object();
    p->properties = json_array();
    do
        take_member(p);
    while (takes(p, ','));
    require(p, takes(p, '}') && takes(p, '\0'));
}
