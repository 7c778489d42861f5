/* Looking closely at f on the host, in f64 and with rounding counted: what breaks.c and graph.c share. */
#ifndef ZS_RENDER_PLOT_PROBE_H
#define ZS_RENDER_PLOT_PROBE_H

#include "geometry/equation.h"

#include "render/plot/plot.h"

/* The engine's model, with its parameters as they are set. Release the equation also on failure. */
zs_status zs_probe_open(zs_equation *equation, const zs_engine *engine);

/* Holds the part of the box from `begin` to `end` along an axis, counted in cells of that level. */
zs_range zs_probe_span(const zs_grid *grid, int axis, int level, int begin, int end);

/* Encloses f on a box, in pieces where it may be broken. *slopes gets its flags and derivatives. */
zs_ranges zs_probe_enclose(zs_equation *equation, const zs_box *box, svna_f64_slopes *slopes);

/* enclosures.c: fills in the plot's pieces. */
zs_status zs_plot_find_pieces(zs_plot *plot, const zs_equation *equation, const zs_grid *grid);

#endif
