/* Large and deep models on a thread with a small stack, and the limits past them. Work that is not linear
 * would take hours at these sizes. */
#include <pthread.h>

#include "base/clock.h"
#include "geometry/read/formula/parser.h"
#include "tests/geometry/read/read.h"

enum { DEEP = 50000, LONG = 1000000, SMALL_STACK = 128 << 10 };

static void repeat(buffer *text, const char *piece, size_t times) {
    const size_t size = strlen(piece);
    text->capacity = text->length + times * size + 1;
    char *larger = realloc(text->text, text->capacity);
    if (!larger) exit(1);
    text->text = larger;
    for (size_t i = 0; i < times; i++, text->length += size) memcpy(larger + text->length, piece, size);
    larger[text->length] = 0;
}

/* These two empty the buffer. */
static void expect_model(const char *what, buffer *text, size_t operations) {
    const double start = zs_now_ms();
    zs_model *model;
    MUST(zs_model_parse(&model, text->text, text->length, NULL));
    CHECK(zs_model_operations(model) == operations, "%s: %zu", what, zs_model_operations(model));
    printf("%-24s %7.0f ms\n", what, zs_now_ms() - start);
    zs_model_destroy(model);
    text->length = 0;
}

static void expect_limit(const char *what, buffer *text, const char *words) {
    const double start = zs_now_ms();
    check_refused(text->text, NULL, ZS_LIMIT, words);
    printf("%-24s %7.0f ms, refused\n", what, zs_now_ms() - start);
    text->length = 0;
}

static void test_deep(buffer *text) {
    static const struct {
        const char *before, *after;
        size_t operations;
    } nests[] = {{"(", ")", 0}, {"sin(", ")", DEEP}, {"atan2(y,", ")", DEEP},       {"y^", "", DEEP},
                 {"-", "", 0},  {"√", "", DEEP},     {"|y-", "|", 2 * (size_t)DEEP}};
    for (size_t i = 0; i < COUNT(nests); i++) {
        repeat(text, nests[i].before, DEEP);
        repeat(text, "x", 1);
        repeat(text, nests[i].after, DEEP);
        expect_model(nests[i].before, text, nests[i].operations);
    }
    append(text, "f0(a) = a\n");
    for (int i = 1; i <= DEEP; i++) append(text, "f%d(a) = sin(f%d(a))\n", i, i - 1);
    expect_model("a chain of functions", text, DEEP);

    append(text, "param a0 = 0.1\n");
    for (int i = 1; i <= DEEP; i++) append(text, "param a%d = sin(a%d)\n", i, i - 1);
    append(text, "box: 0:a%d\nx", DEEP);
    expect_model("a chain of parameters", text, 0);
}

static void test_long(buffer *text) {
    append(text, "max(x");
    for (int i = 1; i <= LONG / 2; i++) append(text, ",y*%d.1", i);
    append(text, ")");
    expect_model("a million operations", text, LONG);

    append(text, "a0 = x\n");
    for (int i = 1; i <= LONG / 10; i++) append(text, "a%d = cos(a%d)\n", i, i - 1);
    expect_model("definitions", text, LONG / 10);

    append(text, "_0 var-x\n");
    for (int i = 1; i <= LONG; i++) append(text, "_%x sin _%x\n", i, i - 1);
    expect_model("a million .vm lines", text, LONG);
}

/* The three ways to write a union of many spheres. Each becomes the one operation that indexes them. */
static void test_unions(buffer *text) {
    static const struct {
        const char *name, *first, *before, *after, *last;
    } ways[] = {{"min(min(a, b), c)", "min(", ",", ")", ""},
                {"min(a, min(b, c))", "", ",min(", "", ")"},
                {"min(a, b, c)", "", ",", "", ""}};
    for (size_t way = 0; way < COUNT(ways); way++) {
        append(text, "min(");
        repeat(text, ways[way].first, DEEP - 2);
        for (int i = 1; i <= DEEP; i++)
            append(text, "%shypot(x-%d.1,y-%d.2,z)-0.3%s",
                   i == 1      ? ""
                   : i == DEEP ? ","
                               : ways[way].before,
                   i, i, i == 1 || i == DEEP ? "" : ways[way].after);
        repeat(text, ways[way].last, DEEP - 2);
        append(text, ")");
        expect_model(ways[way].name, text, 1);
    }
}

static void test_limits(buffer *text) {
    append(text, "f0(a) = sin(a)\n");
    for (int i = 1; i <= 100; i++) append(text, "f%d(a) = f%d(f%d(a))\n", i, i - 1, i - 1);
    expect_limit("2^100 calls", text, "line 101, column 1: with its functions expanded");

    append(text, "f0(a) = a");
    repeat(text, "/y", 600);
    for (int i = 1; i <= 13; i++) append(text, "\nf%d(a) = f%d(f%d(a))", i, i - 1, i - 1);
    expect_limit("too many nodes", text, "line 14, column 1: the model has more than");

    repeat(text, "-", ZS_MAX_NESTING + 1);
    expect_limit("too deep", text, "nested past the limit");
    repeat(text, "(", ZS_MAX_STEPS + 1);
    expect_limit("too many tokens", text, "tokens");

    char *huge = calloc(ZS_MAX_TEXT + 1, 1); /* never read, so it takes no memory */
    if (!huge) exit(1);
    zs_model *model;
    check_failure(zs_model_parse(&model, huge, ZS_MAX_TEXT + 1, NULL), ZS_LIMIT, "256 MiB");
    free(huge);
}

static void *run(void *text) {
    test_deep(text);
    test_long(text);
    test_unions(text);
    test_limits(text);
    return NULL;
}

int main(void) {
    buffer text = {0};
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, SMALL_STACK) ||
        pthread_create(&thread, &attributes, run, &text) || pthread_join(thread, NULL))
        return 1;
    pthread_attr_destroy(&attributes);
    free(text.text);
    return test_result();
}
