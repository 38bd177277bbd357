/* Where orograph's own files are. They are found from the file that this code is in, so that the
 * build tree and a moved installation both work. */
#ifndef PLUGIN_HOME_H
#define PLUGIN_HOME_H

enum { HOME_FOLDER_COUNT = 3 };

/* By OROGRAPH_FOLDER_... */
void find_home_folders(const char *folders[HOME_FOLDER_COUNT]);

#endif
