/* Ctrl-C, kill and crashes: each leaves the old outputs whole and no temporary files. */
#ifndef ENGINE_SIGNALS_H
#define ENGINE_SIGNALS_H

/* Turns a crash on the calling thread into a message that names the node, and exit status 1. */
void catch_crashes(void);

/* Cleans up on SIGINT, SIGTERM and SIGHUP, then dies of that signal. Call it before any thread
 * starts, since they inherit the signal mask. */
void catch_interruptions(void);

#endif
