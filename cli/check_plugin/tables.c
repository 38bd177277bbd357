#include "cli/check_plugin/tables.h"

#include "cli/describe.h"

static void check_rows(const subject *about, row_list rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        if (!*doc_of(rows.items[i]))
            complain(about, "\"%s\" has no help; set .doc", rows.items[i]->name);
        check_rows(about, child_rows_of(rows.items[i]));
    }
}

static void check_codec(const subject *about, const oro_codec *codec)
{
    if (!codec->doc || !*codec->doc)
        complain(about, "it has no help; set .doc");
    if (codec->writes && !codec->write)
        complain(about, "it says that it writes, but has no write callback");
    if (codec->reads &&
        ((!codec->load && !codec->region) || (codec->reads & ORO_RASTER && !codec->probe)))
        complain(about, "it says that it reads, but lacks a callback for that");
}

const char *check_tables(const module *tested)
{
    text runnable = {0};
    for (size_t i = 0; i < tested->nodes.count; i++) {
        const orograph_type *type = &tested->nodes.items[i]->described;
        const subject about = {.at.file = tested->path, .title = type->name};
        if (!*summary_of(type->doc))
            complain(&about, "it has no help; set .doc");
        check_rows(&about, rows_of(type));
        if (type->example)
            text_add(&runnable, "%s\n", type->name);
        else
            complain(&about, "it has no example, which this check runs; set .example");
    }
    for (size_t i = 0; i < tested->codecs.count; i++)
        check_codec(&(subject){.at.file = tested->path, .title = tested->codecs.items[i]->name},
                    tested->codecs.items[i]);
    return text_string(&runnable);
}
