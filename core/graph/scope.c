#include "graph/scope.h"

subject subject_of(const scope *in, const element *about)
{
    const char *id = attribute_of(about, "id");
    if (!id)
        id = attribute_of(about, "name");
    const bool is_printable = id && !has_control_character(id);
    return (subject){.at = {in->file, about->line, about->column, in->used_from},
                     .title = is_printable ? format("%s \"%s\"", about->name, id) : about->name,
                     .node = is_printable ? format("%s%s", in->prefix, trimmed(id)) : NULL,
                     .written = about};
}

void complain_of_attribute(const subject *about, const suggestion *search)
{
    subject where = at_attribute(about, search->typed);
    where.title = NULL;
    complain(&where, "%s has no attribute \"%s\"%s", about->title, search->typed,
             did_you_mean(search, ""));
}

void check_element(const scope *in, const element *about, const char *allowed)
{
    const subject who = subject_of(in, about);
    for (size_t i = 0; i < about->attributes.count; i++) {
        suggestion search = {about->attributes.items[i].name, NULL};
        if (word_index(allowed, search.typed) >= 0)
            continue;
        const string_list names = split(allowed, " ");
        for (size_t n = 0; n < names.count; n++)
            suggest(&search, names.items[n]);
        complain_of_attribute(&who, &search);
    }
    if (about->parent && about->children.count)
        complain(&who, "it takes no <%s> inside; is a closing / missing?",
                 about->children.items[0]->name);
}

bool accept_value(const subject *about, const char *name, const char *fault)
{
    if (!fault)
        return true;
    const subject where = at_attribute(about, name);
    complain(&where, "\"%s\": %s", name, fault);
    return false;
}

bool expand_named(scope *in, const element *owner, const char *name, value *result)
{
    const attribute written = {.name = name, .value = attribute_of(owner, name)};
    *result = (value){0};
    if (!written.value)
        return true;
    const subject about = subject_of(in, owner);
    return expand(in, &about, &written, result);
}
