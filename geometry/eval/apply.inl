/* Any operation on one kind of number, as KIND(apply). The includer defines the type NUMBER and the names
 * KIND(name) of its functions, which are cleared at the end. It also defines SVNA_CALL_DATA, which
 * geometry/data/host.inl does. */

/* It is inlined to save copying the result, so call it from one place only. */
static inline __attribute__((always_inline)) void KIND(apply)(const zs_graph *graph, zs_op op,
                                                              const NUMBER *a, const NUMBER *b,
                                                              const NUMBER *c, int integer, NUMBER *z) {
    (void)graph;
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: *z = SVNA_CALL_##shape(KIND(name), *a, *b, *c, integer); return;
        ZS_OPS(CASE)
#undef CASE
    }
    __builtin_unreachable();
}

#undef NUMBER
#undef KIND
