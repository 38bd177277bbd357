/* import.json: what the folder holds, and the numbers to enter. */
#include "common/json.h"
#include "files/export/exporter.h"
#include <orograph/kit/records.h>

static void add_entry(oro_node *node, json_t *file, setting s)
{
    add_member(node, file, s.key,
               s.text         ? json_string(s.text)
               : s.count == 1 ? json_real(s.values[0])
                              : json_of_doubles(s.values, s.count));
}

static void add_names(oro_node *node, json_t *file, const char *key, const char *const *names)
{
    json_t *list = add_member(node, file, key, json_array());
    for (int32_t c = 0; c < node->in[WEIGHTS]->channels; c++)
        add_item(node, list, json_string(names[c]));
}

static void add_grid(const exporter *x, oro_node *node, json_t *file)
{
    const terrain *t = &x->terrain;
    add_entry(node, file,
              (setting){"samples", NULL, 2, {(double)t->grid.width, (double)t->grid.height}});
    add_entry(node, file, (setting){"spacing", NULL, 1, {t->grid.spacing}});
    if (x->heights.codec->flags & ORO_CODEC_NEEDS_RANGE)
        add_entry(node, file, (setting){"range", NULL, 2, {t->low, t->high}});
    if (!t->tile)
        return;
    add_entry(node, file,
              (setting){"tiles", NULL, 2, {(double)x->heights.columns, (double)x->heights.rows}});
    add_entry(node, file, (setting){"tile", NULL, 1, {t->tile}});
    add_entry(node, file, (setting){"edges", .text = t->abutting ? "abutting" : "shared"});
}

static void add_files(const exporter *x, oro_node *node, json_t *file, const oro_attr *inputs)
{
    for (int32_t input = IN; input < INPUTS; input++)
        if (x->names[input])
            add_entry(
                node, file,
                (setting){input == IN ? "heightmap" : inputs[input].name, .text = x->names[input]});
    if (x->names[WEIGHTS])
        add_names(node, file, "layers", node->in[WEIGHTS]->names);
    if (x->weights.layer_names)
        add_names(node, file, "layer_files", x->weights.layer_names);
}

static void tell(oro_node *node, const setting *s)
{
    byte_buffer line = {.node = node};
    for (const char *at = s->key; *at; at++)
        put_bytes(&line, *at == '_' ? " " : at, 1);
    put_format(&line, ": %s", s->text ? s->text : "");
    for (int32_t i = 0; i < s->count; i++) {
        put_text(&line, i > 0 ? ", " : "");
        put_number(&line, s->values[i]);
    }
    oro_note(node, "%.*s", (int)line.length, line.bytes);
}

void write_settings(const exporter *x, oro_node *node, const engine *e, const oro_attr *inputs)
{
    const settings all = e->describe(&x->terrain);
    json_t *file = json_pack("{ss ss}", "engine", e->name, "axes", e->axes);
    oro_cleanup freeing = json_cleanup(file);
    oro_defer(node, &freeing);
    add_grid(x, node, file);
    add_files(x, node, file, inputs);
    oro_note(node, "import %s%s with these settings:", x->folder, x->names[IN]);
    for (int32_t i = 0; i < MOST_SETTINGS && all.items[i].key; i++) {
        add_entry(node, file, all.items[i]);
        tell(node, &all.items[i]);
    }
    write_json(node, x->settings_file, file);
    oro_undo(node, &freeing);
}
