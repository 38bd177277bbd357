/* What each game engine asks of a terrain's files. */
#ifndef FILES_ENGINE_H
#define FILES_ENGINE_H

#include "files/write/rasters.h"

/* The map that is being exported. */
typedef struct {
    oro_grid grid;
    int32_t tile; /* samples a side, or 0 */
    bool abutting;
    int32_t layers;   /* of its weights, or 0 */
    double low, high; /* from build on */
} terrain;

/* One thing to enter when importing: text, or else one to three numbers. */
typedef struct {
    const char *key;
    const char *text;
    int32_t count;
    double values[3];
} setting;

enum { MOST_SETTINGS = 16 };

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
    const char *roll_name;   /* what a spline's turn about its own direction is called */
    double roll_per_degree;  /* of banking, which lowers the right-hand edge */
    double most_relief;      /* meters from the lowest ground to the highest; 0 for no limit */
    const char *tile_suffix; /* with %x and %y */
    const char *height_extension;
    raster_files heights;        /* its row order and the like */
    bool (*abuts)(int32_t tile); /* whether such tiles abut, unless `edges` says otherwise */
    const char *weight_name;     /* with %n if each layer is a file */
    bool weights_are_texels;     /* one fewer a side than the heights, though from edge to edge */
    bool colors_are_cells;       /* a pixel for each cell, and not for each sample */
    uint8_t color_alpha;         /* what changes nothing; 0 if the color map must have none */
    const char *mesh_extension;
    bool mirrors_meshes; /* its importer negates x */
    /* May be NULL. A layer's name as it can stand in the name of a file. */
    const char *(*layer_file)(oro_node *node, const char *layer);
    /* May be NULL. The text of a script that does what its importer cannot, or NULL for no need. */
    const char *(*script)(const terrain *t);
    const char *script_name;
    /* Fails, and names the nearest valid sizes, unless the engine takes this terrain. */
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

/* Samples from the start of one tile to that of the next. */
static inline int32_t tile_pitch(const terrain *t)
{
    return t->abutting ? t->tile : t->tile - 1;
}

#endif
