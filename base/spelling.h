/* Compares the spellings of words. The program includes this file too, so it uses nothing else of the
 * library. */
#ifndef ZS_BASE_SPELLING_H
#define ZS_BASE_SPELLING_H

#include <stddef.h>
#include <stdint.h>

/* The lower case of an ASCII letter in any locale. Other bytes stay as they are. */
static inline char zs_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline size_t zs_fewer_edits(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The fewest insertions, deletions, changes and swaps of neighbouring bytes that turn a into b, letter case
 * aside. It is SIZE_MAX if either word is longer than 40 bytes. */
static inline size_t zs_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    enum { LONGEST = 40 };
    if (a_length > LONGEST || b_length > LONGEST) return SIZE_MAX;
    size_t rows[3][LONGEST + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        const char c = zs_lower(a[i - 1]);
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const char d = zs_lower(b[j - 1]);
            row[j] = zs_fewer_edits(above[j - 1] + (c != d), zs_fewer_edits(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && c == zs_lower(b[j - 2]) && d == zs_lower(a[i - 2]))
                row[j] = zs_fewer_edits(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

#endif
