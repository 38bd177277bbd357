/* Tiles that a larger run left in the folder. The host sees only names, so it takes the numbers in
 * them that count from 0 for indices, and looks for the tile after the last. */
#include "base/path.h"
#include "io/files.h"

#include <stdlib.h>

#define DIGITS "0123456789"
enum { TILE_AXES = 2, LONGEST_INDEX = 9 /* digits */ };

/* One of the numbers in a series' names. */
typedef struct {
    size_t start, length; /* in the first name */
    long least, most;
} counter;

/* A writer's tiles whose names differ only in their numbers. */
typedef struct {
    const output_file *first;
    LIST(counter) counters;
} series;

static const char *without_numbers(const char *name)
{
    char *shape = format("%s", name), *end = shape;
    while (*name) {
        const size_t digits = strspn(name, DIGITS);
        *end++ = digits ? '0' : *name;
        name += digits ? digits : 1;
    }
    *end = '\0';
    return shape;
}

static void count_name(series *tiles, const char *name)
{
    const char *at = name;
    for (size_t i = 0; (at = strpbrk(at, DIGITS)); i++) {
        const size_t length = strspn(at, DIGITS);
        const long number = length > LONGEST_INDEX ? -1 : strtol(at, NULL, 10);
        if (i == tiles->counters.count)
            APPEND(tiles->counters, ((counter){(size_t)(at - name), length, number, number}));
        counter *one = &tiles->counters.items[i];
        one->least = number < one->least ? number : one->least;
        one->most = number > one->most ? number : one->most;
        at += length;
    }
}

/* The name of a file that continues the series and is no output, or NULL. */
static const char *leftover_of(const evaluation *run, const series *tiles)
{
    int32_t varying = 0;
    for (size_t i = 0; i < tiles->counters.count; i++)
        varying += tiles->counters.items[i].most > tiles->counters.items[i].least;
    for (size_t i = 0; i < tiles->counters.count; i++) {
        const counter *one = &tiles->counters.items[i];
        /* With both axes found, a steady 0 is something else, such as a seed. */
        if (one->least != 0 || (one->most == 0 && varying >= TILE_AXES))
            continue;
        const char *first = tiles->first->name;
        const char *next = format("%.*s%ld%s", (int)one->start, first, one->most + 1,
                                  first + one->start + one->length);
        if (!table_get(&run->outputs_by_name, next) &&
            is_file(path_join(run->options.folder, next)))
            return next;
    }
    return NULL;
}

static const char *leftover_of_writer(const evaluation *run, const step *writer)
{
    table by_shape = {0};
    LIST(series *) all = {0};
    for (size_t i = 0; i < writer->files_written.count; i++) {
        const output_file *file = writer->files_written.items[i];
        if (!file->is_tile)
            continue;
        /* Of several shards, the one with the first tile speaks. */
        if (all.count == 0 && !file->is_ours)
            return NULL;
        const char *shape = without_numbers(file->name);
        series *tiles = table_get(&by_shape, shape);
        if (!tiles) {
            tiles = NEW(series);
            tiles->first = file;
            table_add(&by_shape, shape, tiles);
            APPEND(all, tiles);
        }
        count_name(tiles, file->name);
    }
    const char *found = NULL;
    for (size_t i = 0; i < all.count && !found; i++)
        found = leftover_of(run, all.items[i]);
    return found;
}

void warn_of_leftover_tiles(const evaluation *run)
{
    for (size_t n = 0; n < run->steps.count; n++) {
        const step *writer = run->steps.items[n];
        const char *name = leftover_of_writer(run, writer);
        if (name)
            warn(&writer->origin->about,
                 "tiles of a larger earlier run, such as \"%s\", are still in the folder; remove "
                 "them, or an importer may take them for part of this map",
                 name);
    }
}
