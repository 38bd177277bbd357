/* The table of services that every node gets. */
#ifndef PLAN_HOST_H
#define PLAN_HOST_H

#include <orograph/plugin.h>

extern const oro_host host_services;

#endif
