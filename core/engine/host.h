/* The table of services that every node gets. */
#ifndef ENGINE_HOST_H
#define ENGINE_HOST_H

#include <orograph/plugin.h>

extern const oro_host host_services;

#endif
