/* Any operation on one kind of number, as KIND(apply). The includer defines the type NUMBER and the names
 * KIND(name) of its functions, which are cleared at the end, and SVNA_CALL_DATA, as geometry/data/host.inl
 * does. */

static inline NUMBER KIND(apply)(const zs_graph *graph, zs_op op, const NUMBER *a, const NUMBER *b,
                                 const NUMBER *c, int integer) {
    (void)graph;
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: return SVNA_CALL_##shape(KIND(name), *a, *b, *c, integer);
        ZS_OPS(CASE)
#undef CASE
    }
    __builtin_unreachable();
}

#undef NUMBER
#undef KIND
