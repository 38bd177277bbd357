/* What the library makes of the page's expressions. */
#include "server.h"

json_t *evaluate_all(orograph_graph *graph, const json_t *levels)
{
    json_t *all = json_array();
    for (size_t depth = 0; depth < json_array_size(levels); depth++) {
        const json_t *level = json_array_get(levels, depth);
        json_t *values = json_object();
        for (const char *const *each = text_list(json_object_get(level, "texts")); *each; each++) {
            const char *value;
            if (orograph_evaluate(graph, text_field(level, "within"), *each, &value) == OROGRAPH_OK)
                json_object_set_new(values, *each, json_of_text(value));
        }
        json_append(all, values);
    }
    return all;
}

typedef struct {
    const char *whole;
    int64_t done;
    json_t *pieces;
} splitting;

static void add_piece(splitting *work, int64_t end)
{
    json_array_append_new(work->pieces,
                          json_stringn(work->whole + work->done, (size_t)(end - work->done)));
    work->done = end;
}

static void split_at_name(void *work, int64_t offset, int64_t length)
{
    add_piece(work, offset);
    add_piece(work, offset + length);
}

/* Each text is cut into pieces, of which every second one is a variable's name. */
void split_expressions(const request *asked, reply *answer)
{
    json_t *all = json_object();
    json_object_set_new(answer->fields, "pieces", all);
    for (const char *const *each = text_list(json_object_get(asked->fields, "texts")); *each;
         each++) {
        splitting work = {*each, 0, json_array()};
        orograph_find_names(*each, split_at_name, &work);
        add_piece(&work, (int64_t)strlen(*each));
        json_object_set_new(all, *each, work.pieces);
    }
}
