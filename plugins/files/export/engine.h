/* What each game engine asks of a terrain's files. */
#ifndef FILES_ENGINE_H
#define FILES_ENGINE_H

#include "files/write/rasters.h"

/* The map that is being exported. */
typedef struct {
    oro_grid grid;
    int32_t tile; /* samples a side, or 0 */
    bool abutting;
    double low, high; /* from build on */
} terrain;

/* One thing to enter when importing: text, or else one to three numbers. */
typedef struct {
    const char *key;
    const char *text;
    int32_t count;
    double values[3];
} setting;

enum { MOST_SETTINGS = 10 };

/* Those after the last have no key. */
typedef struct {
    setting items[MOST_SETTINGS];
} settings;

static inline void add_setting(settings *all, setting one)
{
    setting *last = all->items;
    while (last->key)
        last++;
    *last = one;
}

typedef struct {
    const char *name;
    const char *axes;        /* in words */
    double units_per_meter;  /* of the engine's lengths */
    double yaw_of_north;     /* in degrees, of a prop whose front faces north */
    double yaw_sense;        /* 1 if yaw grows clockwise as seen from above, -1 if not */
    const char *tile_suffix; /* with %x and %y */
    const char *height_extension;
    raster_files heights;    /* its row order and the like */
    bool abuts;              /* whether tiles abut, unless `edges` says otherwise */
    const char *weight_name; /* with %n if each layer is a file */
    bool weights_are_texels; /* one fewer a side than the heights, though from edge to edge */
    const char *mesh_extension;
    bool mirrors_meshes; /* its importer negates x */
    /* Fails, and names the nearest valid sizes, unless the engine takes this terrain. Warns if it
     * takes it only with a change. */
    void (*check)(oro_node *node, const terrain *t);
    /* A place in the world, in the engine's axes and units. */
    oro_point (*place)(const terrain *t, oro_point at);
    settings (*describe)(const terrain *t);
} engine;

extern const engine unreal_engine, unity_engine, godot_engine;

/* Samples across one file, and down it. */
static inline int64_t file_width(const terrain *t)
{
    return t->tile ? t->tile : t->grid.width;
}

static inline int64_t file_height(const terrain *t)
{
    return t->tile ? t->tile : t->grid.height;
}

#endif
