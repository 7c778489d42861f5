/* The running trace, for public calls that record more than one operation. */
#ifndef ZS_GEOMETRY_GRAPH_TRACE_H
#define ZS_GEOMETRY_GRAPH_TRACE_H

#include "geometry/graph/logic.h"
#include "zerosieve/expr.h"

/* The graph that is being traced. It is NULL outside a callback, where the functions below must not be
 * called. */
zs_graph *zs_trace_graph(void);
/* Returns the value of an expression. If this trace did not make it, the graph fails with a message that
 * names `call`. */
zs_value zs_trace_operand(const char *call, zs_expr a);
/* Returns the expression for the result of a public call. Every such call ends with this, even if it
 * failed. */
zs_expr zs_trace_record(zs_value value);

#endif
