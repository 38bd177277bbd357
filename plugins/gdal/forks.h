/* PROJ takes a lock in the child of every fork, and would wait for ever if another thread held it
 * just then. So a fork first waits for the threads that are in GDAL. */
#ifndef GDAL_FORKS_H
#define GDAL_FORKS_H

/* Once, after PROJ has opened its database, so that our handler runs before any of its own. */
void guard_forks(void);

void enter_gdal(void);
void leave_gdal(void);

#endif
