#include "erosion/erode/search.h"

#include <stdlib.h>

#define LEVEL_COST 0.002f /* of a step that cuts nothing, as a slope */

void search_begin(search *finder, int32_t start, int32_t radius)
{
    const landscape *land = finder->land;
    if (!finder->seen) {
        finder->seen = memset(new_plane(land), 0, (size_t)land->cells * sizeof(int32_t));
        finder->cells = oro_scratch(land->node, land->cells, sizeof(int32_t));
        finder->ways = oro_scratch(land->node, land->cells, 1);
    }
    finder->queue.count = 0;
    finder->start = start;
    finder->radius = radius;
    finder->seen[start] = ++finder->number;
}

void search_end(search *finder)
{
    heap_release(finder->land->node, &finder->queue);
}

bool search_reaches(search *finder, int32_t from, int32_t direction, int32_t *neighbor)
{
    const int32_t width = finder->land->width;
    const int32_t cell = *neighbor = from + steps_east[direction] + steps_south[direction] * width;
    if (finder->seen[cell] == finder->number)
        return false;
    const int32_t east = cell % width - finder->start % width,
                  south = cell / width - finder->start / width;
    if (east * east + south * south > finder->radius * finder->radius)
        return false;
    finder->seen[cell] = finder->number;
    finder->ways[cell] = (uint8_t)direction;
    return true;
}

bool is_pit(const landscape *land, int32_t cell)
{
    const float own = surface_at(land, cell);
    bool has_higher = false;
    for (int32_t k = 0; k < 8; k++) {
        const float other = surface_at(land, cell + steps_east[k] + steps_south[k] * land->width);
        if (other < own)
            return false;
        has_higher |= other > own;
    }
    return has_higher;
}

static int32_t list_way(const search *finder, int32_t end)
{
    int32_t count = 1;
    finder->cells[0] = end;
    for (int32_t cell = end; cell != finder->start; finder->cells[count++] = cell)
        cell -=
            steps_east[finder->ways[cell]] + steps_south[finder->ways[cell]] * finder->land->width;
    for (int32_t i = 0; i < count / 2; i++) {
        const int32_t cell = finder->cells[i];
        finder->cells[i] = finder->cells[count - 1 - i];
        finder->cells[count - 1 - i] = cell;
    }
    return count;
}

int32_t find_way_out(search *finder, int32_t start, float z, int32_t radius, bool ends_on_land)
{
    const landscape *land = finder->land;
    search_begin(finder, start, radius);
    heap_push(land->node, &finder->queue, 0, start);
    while (finder->queue.count) {
        const heap_entry best = heap_pop(&finder->queue);
        const int32_t cell = (int32_t)best.item;
        const bool is_land = land->role[cell] == LAND && !station_at(&land->rivers, cell);
        if (cell != start &&
            (land->role[cell] == RIM || (level_at(land, cell) < z && (ends_on_land || !is_land))))
            return list_way(finder, cell);
        for (int32_t k = 0, next; k < 8 && (is_land || cell == start); k++)
            if (search_reaches(finder, cell, k, &next)) {
                const float cut =
                    oro_maxf(level_at(land, next) - z, 0) + LEVEL_COST * land->spacing;
                heap_push(land->node, &finder->queue,
                          best.key + cut * (k < DRAINAGE_DIAGONAL ? 1 : ORO_SQRT2), next);
            }
    }
    return 0;
}
