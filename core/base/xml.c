#include "base/xml.h"

#include "base/lookalike.h"
#include "base/position.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <orograph/kit/text.h>

enum { DEEPEST_ELEMENT = 64, FIELDS_OF_AN_ATTRIBUTE = 5 };

typedef struct {
    const char *file, *start;
    const char *bytes;        /* from the first that is no blank */
    const char *strange_byte; /* the first that is not Unicode, or NULL */
    xmlParserCtxtPtr parser;
    text_cursor last_tag;
    int32_t skipped_lines; /* before the declaration */
    int32_t depth, foreign_depth;
    element *root, *open;
    bool failed, lacks_memory, saw_text;
} reader;

static subject here(const reader *in)
{
    return *IN_FILE(in->file, in->parser->input->line + in->skipped_lines);
}

static void refuse(reader *in, const char *message)
{
    const subject where = here(in);
    complain(&where, "%s", message);
    in->failed = true;
    xmlStopParser(in->parser);
}

static text_cursor next_tag(reader *in)
{
    seek_start_tag(&in->last_tag);
    const text_cursor found = in->last_tag;
    in->last_tag.at += *found.at != '\0';
    in->last_tag.column++;
    return found;
}

/* No error, since stored graphs may have such names. */
static void warn_if_undeclared(const reader *in, text_cursor tag, const xmlChar *name,
                               const xmlChar *prefix, const xmlChar *uri)
{
    if (prefix && !uri && !in->foreign_depth)
        warn(&(subject){.at = {in->file, tag.line, tag.column, NULL}},
             "\"%s:%s\" is ignored, and its prefix is not declared; remove \"%s:\", or add "
             "xmlns:%s=\"...\" to <graph>",
             prefix, name, prefix, prefix);
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int default_count, const xmlChar **fields)
{
    (void)namespace_count, (void)namespaces, (void)default_count;
    reader *in = context;
    text_cursor cursor = next_tag(in);
    if (++in->depth > DEEPEST_ELEMENT) {
        refuse(in,
               format("elements nest more than %d deep; is a closing / missing?", DEEPEST_ELEMENT));
        return;
    }
    if (in->foreign_depth || (prefix && in->open)) {
        warn_if_undeclared(in, cursor, name, prefix, uri);
        in->foreign_depth++;
        return;
    }
    element *added = NEW(element);
    *added = (element){.name = format("%s", name),
                       .line = cursor.line,
                       .column = cursor.column,
                       .parent = in->open};
    for (int i = 0; i < attribute_count; i++, fields += FIELDS_OF_AN_ATTRIBUTE) {
        const xmlChar *key = fields[0], *key_prefix = fields[1], *key_uri = fields[2],
                      *value = fields[3], *value_end = fields[4];
        warn_if_undeclared(in, cursor, key, key_prefix, key_uri);
        if (key_prefix)
            continue;
        if (strchr((const char *)key, ':')) {
            refuse(in, format("\"%s\" is no name for an attribute; remove its colon", key));
            return;
        }
        seek_attribute(&cursor);
        APPEND(added->attributes,
               (attribute){format("%s", key),
                           copy_bytes((const char *)value, (size_t)(value_end - value)),
                           cursor.line, cursor.column});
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
    while (first < length && strchr(" \t\r\n", bytes[first]))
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

static void complain_of_byte(const reader *in)
{
    subject where = *IN_FILE(in->file, 1);
    for (const char *at = in->start; at < in->strange_byte; at++)
        where.at.line += *at == '\n';
    const unsigned char byte = (unsigned char)*in->strange_byte;
    char shown[8];
    if (text_of_file(&byte, 1, shown) > 0)
        complain(&where,
                 "byte 0x%02X is not UTF-8 (in Windows-1252 it is \"%s\"); save the file as UTF-8",
                 byte, shown);
    else
        complain(&where, "byte 0x%02X is not text; a graph is an XML file in UTF-8", byte);
}

#if LIBXML_VERSION >= 21200
static void parse_error(void *context, const xmlError *error)
#else
static void parse_error(void *context, xmlError *error)
#endif
{
    reader *in = context;
    in->lacks_memory |= error->code == XML_ERR_NO_MEMORY;
    /* What follows the first fault in the syntax is mostly its echo. */
    if (error->level != XML_ERR_FATAL || in->failed || in->lacks_memory)
        return;
    in->failed = true;
    const bool is_of_encoding =
        error->domain == XML_FROM_I18N || error->code == XML_ERR_INVALID_ENCODING ||
        error->code == XML_ERR_UNSUPPORTED_ENCODING || error->code == XML_ERR_INVALID_CHAR;
    if (in->strange_byte && is_of_encoding)
        complain_of_byte(in);
    else
        complain(IN_FILE(in->file, error->line + in->skipped_lines), "%s", explain(in, error));
}

/* The errors that have no parser go to a handler of the thread's, which would print them. */
typedef struct {
    reader *in;
    xmlStructuredErrorFunc handler;
    void *context;
} parsing;

static void end_parsing(void *data)
{
    const parsing *before = data;
    xmlFreeParserCtxt(before->in->parser);
    xmlSetStructuredErrorFunc(before->context, before->handler);
}

static void parse(reader *in)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    parsing before = {in, xmlStructuredError, xmlStructuredErrorContext};
    oro_cleanup ending = {end_parsing, &before, NULL};
    defer(&ending);
    xmlSetStructuredErrorFunc(in, parse_error);
    in->parser = xmlCreateMemoryParserCtxt(in->bytes, (int)strlen(in->bytes));
    if (!in->parser)
        die_for_memory();
    /* A declaration is believed only when the bytes are not Unicode: editors leave stale ones. */
    xmlCtxtUseOptions(in->parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE |
                                      (in->strange_byte ? 0 : XML_PARSE_IGNORE_ENC));
    *in->parser->sax = (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = start_element,
        .endElementNs = end_element,
        .characters = characters,
        .internalSubset = doctype,
        .serror = parse_error,
    };
    in->parser->userData = in;
    xmlParseDocument(in->parser);
    if (in->lacks_memory || in->parser->errNo == XML_ERR_NO_MEMORY)
        die_for_memory();
    undo(&ending);
}

/* Unicode becomes UTF-8. Other bytes stay, for libxml2 to decode as the file declares. */
static bool decode(reader *in, const text *contents)
{
    const char *bytes = text_string(contents);
    char *decoded = arena_alloc(text_room(contents->length), 1);
    size_t length = 0;
    const int64_t valid = text_decode(text_encoding(bytes, contents->length), bytes,
                                      contents->length, decoded, &length);
    if (valid < 0)
        die_for_memory();
    const size_t valid_length = text_tidy(decoded, length);
    if ((size_t)valid < contents->length)
        length = text_tidy(memcpy(decoded, bytes, contents->length), contents->length);
    else
        length = valid_length;
    in->start = in->bytes = decoded;
    const bool has_zero = strlen(decoded) < length;
    if (has_zero || (size_t)valid < contents->length)
        in->strange_byte = decoded + (has_zero ? strlen(decoded) : valid_length);
    if (has_zero)
        complain_of_byte(in);
    return !has_zero;
}

const element *parse_xml(const char *file, const text *contents)
{
    reader in = {.file = file};
    if (!decode(&in, contents))
        return NULL;
    in.last_tag = (text_cursor){in.bytes, 1, 1};
    for (; *in.bytes && strchr(" \t\n", *in.bytes); in.bytes++)
        in.skipped_lines += *in.bytes == '\n';
    if (!*in.bytes) {
        complain(IN_FILE(file, 1),
                 "the file is empty; a graph is <graph version=\"2\"> ... </graph>");
        return NULL;
    }
    parse(&in);
    if (!in.root && !in.failed)
        complain(IN_FILE(file, 1), "not an XML file");
    return in.failed ? NULL : in.root;
}

static const attribute *find_attribute(const element *owner, const char *name)
{
    for (size_t i = 0; owner && i < owner->attributes.count; i++)
        if (same(owner->attributes.items[i].name, name))
            return &owner->attributes.items[i];
    return NULL;
}

const char *attribute_of(const element *owner, const char *name)
{
    const attribute *found = find_attribute(owner, name);
    return found ? found->value : NULL;
}

const char *trimmed_attribute(const element *owner, const char *name)
{
    const char *value = attribute_of(owner, name);
    return value ? trimmed(value) : NULL;
}

subject at_attribute(const subject *about, const char *name)
{
    const attribute *found = find_attribute(about->written, name);
    subject narrowed = *about;
    narrowed.attribute = name;
    if (found) {
        narrowed.at.line = found->line;
        narrowed.at.column = found->column;
    }
    return narrowed;
}
