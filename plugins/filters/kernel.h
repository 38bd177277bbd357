/* The kernel of a Gaussian blur, and convolving with it. */
#ifndef FILTERS_KERNEL_H
#define FILTERS_KERNEL_H

#include "gaussian.h"

/* Searches for the kernel with just this variance, so that a blur is as strong on any grid. */
void fit_kernel(oro_node *node, gaussian_axis *axis, double variance);

/* `in` has a halo of the kernels' reach. */
void convolve(const gaussian *g, oro_node *node, oro_view in, oro_rect rect, oro_view out);

#endif
