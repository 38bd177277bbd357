#include "graph/xml.h"

#include "graph/encoding.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdlib.h>

enum { DEEPEST_ELEMENT = 64, FIELDS_OF_AN_ATTRIBUTE = 5 };

typedef struct {
    const char *file, *bytes;
    xmlParserCtxtPtr parser;
    int32_t skipped_lines; /* before the declaration */
    int32_t depth, foreign_depth;
    element *root, *open;
    bool failed, saw_text;
} reader;

static subject here(const reader *in)
{
    return (subject){{in->file, in->parser->input->line + in->skipped_lines, NULL}, NULL};
}

static void refuse(reader *in, const char *message)
{
    const subject where = here(in);
    complain(&where, "%s", message);
    in->failed = true;
    xmlStopParser(in->parser);
}

/* The parser has read to the end of the tag, which may be several lines below its start. */
static int32_t line_of_tag(const reader *in)
{
    const xmlParserInput *input = in->parser->input;
    int32_t line = here(in).at.line;
    for (const xmlChar *at = input->cur; at > input->base && *--at != '<';)
        line -= *at == '\n';
    return line;
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int default_count, const xmlChar **fields)
{
    (void)uri, (void)namespace_count, (void)namespaces, (void)default_count;
    reader *in = context;
    if (++in->depth > DEEPEST_ELEMENT) {
        refuse(in,
               format("elements nest more than %d deep; is a closing / missing?", DEEPEST_ELEMENT));
        return;
    }
    if (in->foreign_depth || (prefix && in->open)) {
        in->foreign_depth++;
        return;
    }
    element *added = NEW(element);
    *added = (element){.name = format("%s", name), .line = line_of_tag(in), .parent = in->open};
    for (int i = 0; i < attribute_count; i++, fields += FIELDS_OF_AN_ATTRIBUTE) {
        const xmlChar *key = fields[0], *key_prefix = fields[1], *value = fields[3],
                      *value_end = fields[4];
        if (!key_prefix)
            APPEND(added->attributes,
                   (attribute){format("%s", key),
                               copy_bytes((const char *)value, (size_t)(value_end - value))});
    }
    if (in->open)
        APPEND(in->open->children, added);
    else
        in->root = added;
    in->open = added;
    in->saw_text = false;
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    reader *in = context;
    in->depth--;
    if (in->foreign_depth)
        in->foreign_depth--;
    else
        in->open = in->open->parent;
}

static void characters(void *context, const xmlChar *bytes, int length)
{
    reader *in = context;
    int first = 0;
    while (first < length && strchr(" \t\n", bytes[first]))
        first++;
    if (first == length || in->foreign_depth || in->saw_text)
        return;
    const char *stray = copy_bytes((const char *)bytes + first, (size_t)(length - first));
    const char *lookalike = name_lookalike(stray, strlen(stray));
    subject where = here(in);
    for (const char *at = stray; *at; at++)
        where.at.line -= *at == '\n';
    if (lookalike)
        complain(&where, "between the elements there is %s", lookalike);
    else
        complain(&where, "stray text \"%.*s\"; values go in attributes, and comments in <!-- -->",
                 (int)strcspn(stray, "\n"), stray);
    in->saw_text = true;
}

static void doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                    const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    refuse(context,
           "a graph may not have a DOCTYPE; remove it, and use <param> in place of entities");
}

static const char *lookalike_on_line(const char *bytes, int line)
{
    for (; line > 1 && strchr(bytes, '\n'); line--)
        bytes = strchr(bytes, '\n') + 1;
    return name_lookalike(bytes, strcspn(bytes, "\n"));
}

static const char *explain(const reader *in, const xmlError *error)
{
    switch (error->code) {
    case XML_ERR_LT_IN_ATTRIBUTE:
        return "a bare \"<\" cannot stand in a value; write lt(a, b), le(a, b) or &lt;, or add a "
               "missing quote";
    case XML_ERR_HYPHEN_IN_COMMENT:
        return "\"--\" cannot stand inside a comment";
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
        return "a bare \"&\" cannot stand in XML; write \"and\" or &amp;";
    default:
        break;
    }
    const char *lookalike = lookalike_on_line(in->bytes, error->line);
    if (lookalike)
        return format("this line has %s", lookalike);
    const char *message = error->message ? trimmed(error->message) : "unknown fault";
    if (starts_with(message, "xmlParseEntityRef"))
        return "a bare \"&\" cannot stand in XML; write \"and\" or &amp;";
    if (starts_with(message, "StartTag"))
        return "a bare \"<\" starts no element; write &lt;";
    if (error->code == XML_ERR_ATTRIBUTE_NOT_STARTED)
        return "a value needs quotes, as in name=\"value\"";
    return format("not well-formed XML: %s", message);
}

#if LIBXML_VERSION >= 21200
static void parse_error(void *context, const xmlError *error)
#else
static void parse_error(void *context, xmlError *error)
#endif
{
    reader *in = context;
    /* What follows the first fault in the syntax is mostly its echo. */
    if (error->level != XML_ERR_FATAL || in->failed)
        return;
    const subject where = {{in->file, error->line + in->skipped_lines, NULL}, NULL};
    complain(&where, "%s", explain(in, error));
    in->failed = true;
}

/* libxml2 may carry on with a part missing when memory runs out. */
static void *resize_or_die(void *memory, size_t size)
{
    memory = realloc(memory, size ? size : 1);
    if (!memory)
        die(EXIT_FAILED, "out of memory");
    return memory;
}

static void *allocate_or_die(size_t size)
{
    return resize_or_die(NULL, size);
}

static char *duplicate_or_die(const char *string)
{
    return memcpy(allocate_or_die(strlen(string) + 1), string, strlen(string) + 1);
}

const element *parse_xml(const char *file, text contents)
{
    if (!decode_text(file, &contents))
        return NULL;
    reader in = {.file = file, .bytes = contents.bytes};
    for (; *in.bytes && strchr(" \t\n", *in.bytes); in.bytes++)
        in.skipped_lines += *in.bytes == '\n';
    if (!*in.bytes) {
        complain(&(subject){{file, 1, NULL}, NULL},
                 "the file is empty; a graph is <graph version=\"1\"> ... </graph>");
        return NULL;
    }
    xmlMemSetup(free, allocate_or_die, resize_or_die, duplicate_or_die);
    in.parser = xmlCreateMemoryParserCtxt(in.bytes, (int)strlen(in.bytes));
    if (!in.parser)
        die(EXIT_FAILED, "out of memory");
    xmlCtxtUseOptions(in.parser,
                      XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC);
    *in.parser->sax = (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = start_element,
        .endElementNs = end_element,
        .characters = characters,
        .internalSubset = doctype,
        .serror = parse_error,
    };
    in.parser->userData = &in;
    xmlParseDocument(in.parser);
    xmlFreeParserCtxt(in.parser);
    if (!in.root && !in.failed)
        complain(&(subject){{file, 1, NULL}, NULL}, "not an XML file");
    return in.failed ? NULL : in.root;
}

const char *attribute_of(const element *owner, const char *name)
{
    for (size_t i = 0; i < owner->attributes.count; i++)
        if (same(owner->attributes.items[i].name, name))
            return owner->attributes.items[i].value;
    return NULL;
}
