/* The operation with data, for the host's evaluators of a graph. Include this after svna, once for each
 * precision. With ZS_WITH_GRADIENTS it is also defined for the types of geometry/eval/gradient.inl. */
#define SVNA_CALL_DATA(function, a, b, c, integer) function(&graph->data[integer]->view, a, b, c)

#include "geometry/data/scalar.inl"
#ifdef ZS_WITH_GRADIENTS
#include "geometry/data/gradient.inl"
#endif
