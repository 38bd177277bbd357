/* <param> elements: their names, defaults, types and bounds. */
#include "base/literal.h"
#include "base/path.h"
#include "graph/scope.h"

#include <ctype.h>
#include <inttypes.h>

enum { DEEPEST_DEFAULT = 256 };

/* In the order of PARAM_TYPES. */
enum { FLOAT, INT, BOOL, STRING, PATH, CHOICE };

static const char *check_name(const char *name)
{
    if (word_index(USE_ATTRIBUTES " world and or not true false pi", name) >= 0)
        return format("\"%s\" is reserved; rename the parameter", name);
    if (strchr(name, '-'))
        return "a hyphen would be a subtraction in an expression; use an underscore";
    bool is_word = isalpha((unsigned char)*name);
    for (const char *at = name; *at; at++)
        is_word &= isalnum((unsigned char)*at) || *at == '_';
    return is_word ? NULL
                   : "it must start with a letter, and hold only letters, digits and underscores";
}

void declare_params(scope *in)
{
    for (size_t i = 0; i < in->root->children.count; i++) {
        const element *child = in->root->children.items[i];
        if (!same(child->name, "param"))
            continue;
        const subject about = subject_of(in, child);
        check_element(in, child, "name type default min max choices unit doc");
        if (!attribute_of(child, "name")) {
            complain(&about, "\"name\" is missing");
            continue;
        }
        param *added = NEW(param);
        *added = (param){
            .declared = child, .name = trimmed(attribute_of(child, "name")), .given_by = about};
        if (!accept_value(&about, "name", check_name(added->name)))
            added->state = PARAM_FAILED;
        const param *earlier = table_add(&in->params, added->name, added);
        if (earlier)
            complain(&about, "line %d has a parameter of that name already",
                     earlier->declared->line);
        else
            APPEND(in->param_list, added);
    }
}

static const char *type_name_of(const element *from)
{
    const char *name = trimmed_attribute(from, "type");
    return name ? name : "float";
}

oro_attr row_of_param(const element *from)
{
    static const uint32_t roles[] = {
        [FLOAT] = ORO_ROLE_DOUBLE, [INT] = ORO_ROLE_INT,   [BOOL] = ORO_ROLE_BOOL,
        [STRING] = ORO_ROLE_TEXT,  [PATH] = ORO_ROLE_FILE, [CHOICE] = ORO_ROLE_CHOICE};
    const int32_t type = word_index(PARAM_TYPES, type_name_of(from));
    const char *choices = trimmed_attribute(from, "choices");
    return (oro_attr){.name = trimmed_attribute(from, "name"),
                      .role = roles[type < 0 ? FLOAT : type],
                      .flags = ORO_REQUIRED,
                      .preset = trimmed_attribute(from, "default"),
                      .choices = type != CHOICE ? NULL
                                 : choices      ? choices
                                                : "",
                      .min = trimmed_attribute(from, "min"),
                      .max = trimmed_attribute(from, "max"),
                      .unit = trimmed_attribute(from, "unit"),
                      .doc = attribute_of(from, "doc")};
}

static bool read_bound(scope *in, const param *owner, const char *name, const char **bound)
{
    const subject about = subject_of(in, owner->declared);
    value written;
    double number;
    if (!expand_named(in, owner->declared, name, &written))
        return false;
    *bound = written.text;
    return !*bound ||
           accept_value(&about, name,
                        parse_number(*bound, &(oro_attr){.role = ORO_ROLE_DOUBLE}, &number));
}

static bool read_rules(scope *in, const param *owner, int32_t *type, oro_attr *rules)
{
    const subject about = subject_of(in, owner->declared);
    *rules = (oro_attr){.role = ORO_ROLE_DOUBLE,
                        .choices = attribute_of(owner->declared, "choices"),
                        .unit = attribute_of(owner->declared, "unit")};
    if (!accept_value(&about, "type",
                      parse_choice(type_name_of(owner->declared), PARAM_TYPES, type)))
        return false;
    if (*type == CHOICE && !rules->choices)
        return accept_value(&about, "choices",
                            "it is missing; list the words, separated by spaces");
    return read_bound(in, owner, "min", &rules->min) && read_bound(in, owner, "max", &rules->max);
}

static const char *convert(value *result, int32_t type, const oro_attr *rules)
{
    const char *fault = NULL;
    int64_t integer = 0;
    int32_t index = 0;
    result->is_number = type == FLOAT || type == INT || type == BOOL;
    switch (type) {
    case FLOAT:
        fault = parse_number(result->text, rules, &result->number);
        result->text = fault ? result->text : number_text(result->number);
        return fault;
    case INT:
        fault = parse_integer(result->text, rules, &integer);
        result->number = (double)integer;
        result->text = format("%" PRId64, integer);
        return fault;
    case BOOL:
        fault = parse_bool(result->text, &index);
        result->number = index;
        result->text = index ? "1" : "0";
        return fault;
    case PATH:
        return *result->text ? check_file_name(result->text) : NULL;
    case CHOICE:
        return parse_choice(result->text, rules->choices, &index);
    default:
        return NULL;
    }
}

static bool work_out(scope *in, param *wanted)
{
    int32_t type;
    oro_attr rules;
    if (!read_rules(in, wanted, &type, &rules))
        return false;
    /* A graph has "/" everywhere, but whoever runs it names a file as the system does. */
    if (wanted->is_given && type == PATH && !in->outer)
        wanted->result.text = with_slashes(wanted->result.text);
    if (wanted->is_given)
        return accept_value(&wanted->given_by, wanted->name,
                            convert(&wanted->result, type, &rules));
    if (!expand_named(in, wanted->declared, "default", &wanted->result))
        return false;
    const subject about = subject_of(in, wanted->declared);
    if (wanted->result.text)
        return accept_value(&about, "default", convert(&wanted->result, type, &rules));
    const subject unset = helped_by(&about, OROGRAPH_SETTING_PARAM);
    if (in->outer)
        complain(&about, "it has no default; add %s=\"...\" to the <use>", wanted->name);
    else
        complain(&unset, "it has no default; give it a value");
    return false;
}

bool evaluate_param(scope *in, param *wanted)
{
    const bool too_deep =
        wanted->state == PARAM_UNSEEN && in->loader->param_depth == DEEPEST_DEFAULT;
    if (wanted->state == PARAM_WORKING || too_deep) {
        const subject about = subject_of(in, wanted->declared);
        if (too_deep)
            complain(&about, "defaults lead through more parameters than the limit of %d",
                     DEEPEST_DEFAULT);
        else
            complain(&about, "its default leads back to itself in a cycle");
        wanted->state = PARAM_FAILED;
    }
    if (wanted->state == PARAM_UNSEEN) {
        wanted->state = PARAM_WORKING;
        in->loader->param_depth++;
        wanted->state = work_out(in, wanted) ? PARAM_READY : PARAM_FAILED;
        in->loader->param_depth--;
    }
    return wanted->state == PARAM_READY;
}
