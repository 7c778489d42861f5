/* The running trace, for public calls that record more than one operation. */
#ifndef ZS_GEOMETRY_GRAPH_TRACE_H
#define ZS_GEOMETRY_GRAPH_TRACE_H

#include "geometry/graph/logic.h"
#include "zerosieve/expr.h"

/* NULL outside a callback, where the others must not be called. */
zs_graph *zs_trace_graph(void);
/* Fails the graph, in the name of that call, if this trace did not make the expression. */
zs_value zs_trace_operand(const char *call, zs_expr a);
/* Ends a call, also one that has failed. */
zs_expr zs_trace_record(zs_value value);

#endif
