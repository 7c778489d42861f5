/* The work of store.c on rows of one stored type, in loops that a compiler vectorises. Define T and
 * ROWS(name) first. A missing number is the only one that differs from itself. */

ZS_CLONED static void ROWS(narrow)(void *to, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++) ((T *)to)[i] = (T)from[i];
}

static inline int ROWS(differ)(T a, T b) {
    return a != b;
}

/* Turns infinities into NaN, and counts both. */
ZS_CLONED static uint32_t ROWS(mark_missing)(void *samples, size_t count) {
    T *row = samples;
    uint32_t missing = 0;
    for (size_t i = 0; i < count; i++) missing += ROWS(differ)((T)(row[i] * 0), 0);
    for (size_t i = 0; missing && i < count; i++) row[i] = (T)(row[i] + row[i] * 0);
    return missing;
}

/* These are NaN only if both operands are. */
static inline T ROWS(least)(T a, T b) {
    return (T)(((a < b) | ROWS(differ)(b, b)) ? a : b);
}

static inline T ROWS(greatest)(T a, T b) {
    return (T)(((a > b) | ROWS(differ)(b, b)) ? a : b);
}

/* Makes a row of blocks from four rows of `count` samples or blocks, of which some may be the same row. The
 * scratch has room for three rows, each with one more sample or block. */
ZS_CLONED static void ROWS(reduce)(void *blocks, void *const rows[4], size_t count, size_t width,
                                   void *scratch) {
    const size_t length = count * width, room = length + width;
    const T *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    T *lo = scratch, *hi = lo + room, *missing = hi + room, *to = blocks;
    for (size_t i = 0; i < length; i++) lo[i] = ROWS(least)(ROWS(least)(a[i], b[i]), ROWS(least)(c[i], d[i]));
    for (size_t i = 0; i < length; i++)
        hi[i] = ROWS(greatest)(ROWS(greatest)(a[i], b[i]), ROWS(greatest)(c[i], d[i]));
    for (size_t i = 0; i < length; i++)
        missing[i] = (T)(ROWS(differ)(a[i], a[i]) | ROWS(differ)(b[i], b[i]) | ROWS(differ)(c[i], c[i]) |
                         ROWS(differ)(d[i], d[i]));
    for (T *row = lo; row <= missing; row += room)
        memcpy(row + length, row + length - width, width * sizeof(T));
    for (size_t i = 0; width == 1 && i < (count + 1) / 2; i++) {
        to[3 * i] = ROWS(least)(lo[2 * i], lo[2 * i + 1]);
        to[3 * i + 1] = ROWS(greatest)(hi[2 * i], hi[2 * i + 1]);
        to[3 * i + 2] = ROWS(greatest)(missing[2 * i], missing[2 * i + 1]);
    }
    for (size_t i = 0; width > 1 && i < (count + 1) / 2; i++) {
        to[3 * i] = ROWS(least)(lo[6 * i], lo[6 * i + 3]);
        to[3 * i + 1] = ROWS(greatest)(hi[6 * i + 1], hi[6 * i + 4]);
        to[3 * i + 2] = ROWS(greatest)(hi[6 * i + 2], hi[6 * i + 5]);
    }
}

#undef T
#undef ROWS
