/* The child of a fork would wait for ever for a lock of PROJ's that another thread held just then.
 * So a fork first waits for the threads that are in GDAL. */
#ifndef GDAL_FORKS_H
#define GDAL_FORKS_H

/* Once, after PROJ has opened its database, so that our handler runs before any of its own. */
void guard_forks(void);

void enter_gdal(void);
void leave_gdal(void);

#endif
