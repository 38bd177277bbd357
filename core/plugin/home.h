/* Where orograph's own files are. They are found from the executable, so that the build tree and a
 * moved installation both work. */
#ifndef PLUGIN_HOME_H
#define PLUGIN_HOME_H

typedef enum {
    HOME_PLUGINS,
    HOME_GRAPHS, /* holds lib/ */
    HOME_HEADERS /* holds orograph/ */
} home_part;

/* The absolute name of the running program. */
const char *executable_path(void);

const char *home_folder(home_part part);

#endif
