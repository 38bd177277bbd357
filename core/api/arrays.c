/* Copies of the arrays that a caller gives a graph's inputs. */
#include "api/graph.h"
#include "base/sized.h"
#include "compute/activity.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    orograph_graph *handle;
    const char *name;
    const orograph_array *array;
} request;

static ORO_NORETURN void refuse(const char *name, const char *fault)
{
    die_of(OROGRAPH_MISUSE, &(subject){.node = name, .setting = OROGRAPH_SETTING_INPUT},
           "the array for \"%s\": %s", name, fault);
}

static void check_array(const char *name, const orograph_array *array, size_t channels)
{
    oro_grid grid = array->grid;
    grid.spacing = grid.spacing == 0 ? 1 : grid.spacing;
    if (check_grid(&grid))
        refuse(name, check_grid(&grid));
    if (!array->samples.data || !channels)
        refuse(name, "it has no samples");
    if (array->kind > ORO_KIND_MEASURE || array->kind == ORO_KIND_SAME)
        refuse(name, "its kind is unknown");
    if ((double)grid.width * (double)grid.height * (double)channels * sizeof(float) >
        (double)this_worker()->runtime->memory.limit)
        refuse(name, "it is larger than the memory budget");
}

static void copy_samples(const given_array *copy, const oro_view *from)
{
    const oro_grid *grid = &copy->array.grid;
    const bool is_mask = copy->array.kind == ORO_KIND_MASK;
    const float low = is_mask ? 0 : -FLT_MAX, high = is_mask ? 1 : FLT_MAX;
    oro_view_copy(copy->array.samples, *from, copy->channels, oro_grid_rect(grid));
    const float *samples = copy->array.samples.data;
    for (int64_t i = 0; i < copy->array.samples.plane * copy->channels; i++)
        if (!(samples[i] >= low && samples[i] <= high))
            refuse(copy->name, format("column %" PRId64 " of row %" PRId64 " is %s",
                                      i % grid->width, i / grid->width % grid->height,
                                      isfinite(samples[i]) ? "outside a mask's 0 to 1"
                                                           : "not a finite number"));
}

static digest digest_of(const given_array *given)
{
    const orograph_array *array = &given->array;
    digest sum = {0, 0};
    DIGEST_ADD(&sum, array->kind);
    DIGEST_ADD(&sum, array->grid);
    digest_add(&sum, array->samples.data,
               (size_t)(array->samples.plane * given->channels) * sizeof(float));
    for (int32_t c = 0; array->names && c < given->channels; c++)
        digest_add_string(&sum, array->names[c]);
    return sum;
}

/* In one allocation, which `freeing` is given: the struct, the list of names, samples and names. */
static given_array *copy_array(const char *name, const orograph_array *given, oro_cleanup *freeing)
{
    orograph_array array;
    copy_sized(&array, sizeof array, given);
    array.grid.margin = 0;
    const string_list names = copy_strings(array.names);
    const size_t channels = array.names ? names.count : 1;
    check_array(name, &array, channels);
    const int64_t plane = array.grid.width * array.grid.height;
    size_t size = sizeof(given_array) + channels * (sizeof(char *) + (size_t)plane * sizeof(float));
    for (size_t c = 0; c < names.count; c++)
        size += strlen(names.items[c]) + 1;
    given_array *copy = freeing->data = malloc(size);
    if (!copy)
        die_for_memory();
    const char **list = (const char **)(copy + 1);
    float *samples = (float *)(list + channels);
    char *letters = (char *)(samples + channels * (size_t)plane);
    for (size_t c = 0; c < names.count; letters += strlen(names.items[c++]) + 1)
        list[c] = memcpy(letters, names.items[c], strlen(names.items[c]) + 1);
    *copy = (given_array){.name = name, .array = array, .channels = (int32_t)channels};
    copy->array.samples = (oro_view){samples, array.grid.width, plane};
    copy->array.names = array.names ? list : NULL;
    copy_samples(copy, &array.samples);
    copy->contents = digest_of(copy);
    return copy;
}

static void set_input(void *data)
{
    const request *asked = data;
    named_setting *setting = setting_named(&asked->handle->settings.arrays, asked->name);
    given_array *old = (given_array *)setting->value;
    oro_cleanup freeing = {free, NULL, NULL};
    defer(&freeing);
    given_array *copy = asked->array ? copy_array(setting->name, asked->array, &freeing) : NULL;
    if (old && copy ? !digests_match(old->contents, copy->contents) : old != copy) {
        drop_revision(asked->handle);
        setting->value = (char *)copy;
        freeing.data = old;
    }
    undo(&freeing);
}

orograph_status orograph_set_input(orograph_graph *handle, const char *name,
                                   const orograph_array *array)
{
    return call_on_graph(handle, set_input, &(request){handle, name, array});
}
