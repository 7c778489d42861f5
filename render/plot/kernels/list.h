/* The kernels of plots. engine/backend/launch.h explains the columns. */
#ifndef ZS_RENDER_PLOT_KERNELS_LIST_H
#define ZS_RENDER_PLOT_KERNELS_LIST_H

#define ZS_PLOT_KERNELS(X) X(paint, zs_paint_job, 0)

#endif
