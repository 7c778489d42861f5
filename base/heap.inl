/* A binary heap. The includer defines the type heap_item, and bool before(const heap_item *, const heap_item
 * *). All zero is an empty heap, items[0] is the first in that order, and free(heap.items) releases it. */
#include "base/array.h"

typedef ZS_ARRAY(heap_item) heap;

static zs_status heap_push(heap *h, heap_item added) {
    ZS_TRY(ZS_PUSH(*h, added));
    size_t i = h->count - 1;
    for (; i && before(&added, &h->items[(i - 1) / 2]); i = (i - 1) / 2) h->items[i] = h->items[(i - 1) / 2];
    h->items[i] = added;
    return ZS_OK;
}

/* The heap must not be empty. */
static heap_item heap_pop(heap *h) {
    const heap_item top = h->items[0], last = h->items[--h->count];
    size_t i = 0;
    for (size_t child = 1; child < h->count; child = 2 * i + 1) {
        child += child + 1 < h->count && before(&h->items[child + 1], &h->items[child]);
        if (!before(&h->items[child], &last)) break;
        h->items[i] = h->items[child];
        i = child;
    }
    h->items[i] = last;
    return top;
}
