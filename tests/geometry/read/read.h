/* What the tests of the readers share. */
#ifndef ZS_TESTS_GEOMETRY_READ_READ_H
#define ZS_TESTS_GEOMETRY_READ_READ_H

#include <stdarg.h>
#include <string.h>

#include "geometry/model.h"
#include "tests/support/check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Text that grows. All zero is empty. */
typedef struct buffer {
    char *text;
    size_t length, capacity;
} buffer;

__attribute__((format(printf, 2, 3))) static inline void append(buffer *out, const char *format, ...) {
    enum { LONGEST = 512 };
    if (out->length + LONGEST > out->capacity) {
        out->capacity = 2 * out->capacity + LONGEST;
        char *larger = realloc(out->text, out->capacity);
        if (!larger) exit(1);
        out->text = larger;
    }
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(out->text + out->length, LONGEST, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= LONGEST) exit(1);
    out->length += (size_t)length;
}

static inline uint64_t mixed(uint64_t a, uint64_t b) {
    uint64_t state = random_bits(&a) + b;
    return random_bits(&state);
}

/* A hash of the expression under root that does not depend on how its nodes are numbered. */
static inline uint64_t expression_hash(const zs_graph *graph, zs_node_id root) {
    uint64_t *hashes = calloc((size_t)root + 1, sizeof *hashes);
    if (!hashes) exit(1);
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        uint64_t ends[2], hash = node->axes;
        memcpy(&ends[0], &node->value.lo, sizeof *ends);
        memcpy(&ends[1], &node->value.hi, sizeof *ends);
        if (node->kind == ZS_NODE_OPERATION) {
            const uint64_t a = hashes[node->in[0]], b = hashes[node->in[1]];
            const bool any_order = node->op == ZS_OP_ADD || node->op == ZS_OP_MUL || node->op == ZS_OP_MIN ||
                                   node->op == ZS_OP_MAX || node->op == ZS_OP_HYPOT;
            hash = mixed(mixed(node->op, (uint64_t)node->integer),
                         any_order ? a + b : mixed(mixed(a, b), hashes[node->in[2]]));
        } else if (node->kind != ZS_NODE_AXIS) {
            hash = mixed(ends[0], ends[1]);
        }
        hashes[id] = mixed(node->kind, hash);
    }
    const uint64_t hash = hashes[root];
    free(hashes);
    return hash;
}

/* Destroys the model. 0 for NULL. */
static inline uint64_t take_hash(zs_model *model) {
    const uint64_t hash = model ? expression_hash(&model->graph, model->root) : 0;
    zs_model_destroy(model);
    return hash;
}

static inline uint64_t bytes_hash(const char *text, size_t length) {
    zs_model *model;
    CHECK(zs_model_parse(&model, text, length, NULL) == ZS_OK, "%s", zs_error_message());
    return take_hash(model);
}

static inline uint64_t text_hash(const char *text) {
    return bytes_hash(text, strlen(text));
}

/* Checks the status of a call that has just failed, and that its message contains `words`. */
static inline void check_failure(zs_status status, zs_status expected, const char *words) {
    CHECK(status == expected && strstr(zs_error_message(), words), "expected %d \"%s\", got %d \"%s\"",
          (int)expected, words, (int)status, status == ZS_OK ? "" : zs_error_message());
}

static inline void check_refused(const char *text, const zs_read_options *options, zs_status expected,
                                 const char *words) {
    zs_model *model;
    check_failure(zs_model_parse(&model, text, strlen(text), options), expected, words);
    CHECK(!model, "%.60s", text);
    zs_model_destroy(model);
}

#endif
