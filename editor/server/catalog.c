/* The tables, from which the page makes its forms, ports and handles. */
#include "server.h"

#include "base/path.h"

#include <orograph/kit/palette.h>

pthread_mutex_t context_lock = PTHREAD_MUTEX_INITIALIZER;

static json_t *json_of_palettes(void)
{
    json_t *palettes = json_object();
    const string_list names = split(PALETTE_NAMES, " ");
    for (size_t palette = 0; palette < names.count; palette++) {
        json_t *stops = json_array();
        for (int32_t k = 0; k < PALETTE_STOPS; k++) {
            const oro_color stop = palette_stop((int32_t)palette, k);
            json_append(stops, json_pack("[fff]", (double)stop.r, (double)stop.g, (double)stop.b));
        }
        json_object_set_new(palettes, names.items[palette], stops);
    }
    return palettes;
}

static json_t *shared_graphs(const server *self)
{
    json_t *all =
        graphs_in(path_join(orograph_own_folder(self->context, OROGRAPH_FOLDER_GRAPHS), "lib"));
    for (const char *const *folder = text_list(json_object_get(self->settings, "includes"));
         *folder; folder++) {
        json_t *names = graphs_in(*folder);
        json_array_extend(all, names);
        json_decref(names);
    }
    return all;
}

void start_page(const request *asked, reply *answer)
{
    const server *self = asked->to;
    oro_cleanup held;
    hold_lock(&context_lock, &held);
    json_t *keywords = json_array();
    for (const orograph_type *const *type = orograph_keywords(self->context); *type; type++)
        json_append(keywords, json_of_type(*type));
    /* Listing them opens every plugin. */
    if (!json_is_true(json_object_get(asked->fields, "hasTypes")))
        json_object_set_new(answer->fields, "types", json_of_node_types(self->context));
    json_object_update_new(answer->fields,
                           json_pack("{so so so so so}", "keywords", keywords, "palettes",
                                     json_of_palettes(), "ownGraphs", graphs_in(self->folder),
                                     "sharedGraphs", shared_graphs(self), "examples",
                                     graphs_in(self->page_folder)));
    undo(&held);
    static const char *const told[] = {"file", "folder", "output", "defines", "seed", "samples"};
    for (size_t i = 0; i < ORO_COUNT(told); i++)
        json_object_set_new(answer->fields, told[i],
                            json_deep_copy(json_object_get(self->settings, told[i])));
}
