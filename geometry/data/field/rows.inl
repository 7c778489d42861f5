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

/* These make a row of blocks from rows of `count` samples or blocks, of which some may be the same row. They
 * first reduce across the rows. The scratch has room for 6 count + 9 numbers. */

ZS_CLONED static void ROWS(reduce_samples)(void *blocks, void *const rows[16], size_t count, void *scratch) {
    T *restrict lo = scratch, *restrict hi = lo + count + 3, *restrict missing = hi + count + 3, *to = blocks;
    memcpy(lo, rows[0], count * sizeof(T));
    memcpy(hi, rows[0], count * sizeof(T));
    memset(missing, 0, (count + 3) * sizeof(T));
    for (int r = 0; r < 16; r += 2) {
        const T *a = rows[r], *b = rows[r + 1];
        for (size_t i = 0; i < count; i++) {
            lo[i] = ROWS(least)(lo[i], ROWS(least)(a[i], b[i]));
            hi[i] = ROWS(greatest)(hi[i], ROWS(greatest)(a[i], b[i]));
            missing[i] = (T)((ROWS(differ)(a[i], a[i]) | ROWS(differ)(b[i], b[i])) ? 1 : missing[i]);
        }
    }
    for (size_t i = count; i < count + 3; i++) lo[i] = hi[i] = lo[count - 1];
    for (size_t i = 0; i < (count + 3) / 4; i++, lo += 4, hi += 4, missing += 4) {
        to[3 * i] = ROWS(least)(ROWS(least)(lo[0], lo[1]), ROWS(least)(lo[2], lo[3]));
        to[3 * i + 1] = ROWS(greatest)(ROWS(greatest)(hi[0], hi[1]), ROWS(greatest)(hi[2], hi[3]));
        to[3 * i + 2] = (T)(missing[0] + missing[1] + missing[2] + missing[3] > 0);
    }
}

ZS_CLONED static void ROWS(reduce_blocks)(void *blocks, void *const rows[4], size_t count, void *scratch) {
    const T *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
    T *lo = scratch, *hi = lo + 3 * count, *to = blocks;
    for (size_t i = 0; i < 3 * count; i++)
        lo[i] = ROWS(least)(ROWS(least)(a[i], b[i]), ROWS(least)(c[i], d[i]));
    for (size_t i = 0; i < 3 * count; i++)
        hi[i] = ROWS(greatest)(ROWS(greatest)(a[i], b[i]), ROWS(greatest)(c[i], d[i]));
    for (size_t i = 0; i < count; i += 2, to += 3) {
        const size_t first = 3 * i, second = i + 1 < count ? first + 3 : first;
        to[0] = ROWS(least)(lo[first], lo[second]);
        to[1] = ROWS(greatest)(hi[first + 1], hi[second + 1]);
        to[2] = ROWS(greatest)(hi[first + 2], hi[second + 2]);
    }
}

#undef T
#undef ROWS
