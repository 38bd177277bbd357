/* A spell of calls to GDAL on one thread. Meanwhile GDAL is silent, stays off the network and runs
 * no scripts. What the session owns is freed when it ends, also by a failure or a stop. GDAL never
 * calls the host, so nothing unwinds through it. */
#ifndef GDAL_SESSION_H
#define GDAL_SESSION_H

#include <orograph/plugin.h>
#include <stdbool.h>

typedef enum {
    DATASET,
    SYSTEM,
    TRANSFORMATION,
    XML_TREE,
    STRING_LIST,
    TEXT,
    FEATURE,
    GEOMETRY,
    OPEN_FILE
} handle_kind;

enum { MOST_HANDLES = 12, MESSAGE_SIZE = 240 };

typedef struct {
    oro_node *node;
    char error[MESSAGE_SIZE]; /* GDAL's first complaint, or empty */
    oro_cleanup ending;
    bool has_begun;
    char **usual_options;
    int32_t count;
    struct {
        handle_kind kind;
        void *handle;
    } owned[MOST_HANDLES];
} session;

void begin_session(session *s, oro_node *node);
void end_session(session *s);

/* GDAL lists a file's folder, to find its sidecars in any case, which among tiles costs more than
 * to read them. From here on the session tries their usual names instead. */
void stop_listing_folders(void);

/* Returns `handle`, which may be NULL. */
void *own(session *s, handle_kind kind, void *handle);

/* Frees what was taken on since the session's `count` was this. */
void free_since(session *s, int32_t count);

/* Fails if PROJ lacks its database, without which GDAL takes any system for one in meters. */
void check_database(const session *s);

/* Fails with GDAL's complaint. */
ORO_NORETURN void fail_to_read(const session *s, const char *path);

#endif
