/* The little CSS that drawing programs write: declarations in attributes, and rules that select by tag, class
 * and id, also of ancestors. */
#include "geometry/read/outlines/svg.h"

#define NAME(code, name) name,
static const char *const names[] = {ZS_SVG_PROPERTIES(NAME)};

typedef struct zs_svg_rule {
    zs_span selector, block;
    int rank;
} rule;

/* Of two declarations the one of higher rank wins, and of equal ranks the later. Rules lie between the first
 * two. */
enum { ATTRIBUTE = 0, INLINE = 1 << 20, IMPORTANT = 1 << 21 };

typedef struct cascade {
    zs_svg_style own;
    int ranks[ZS_SVG_PROPERTY_COUNT];
    bool is_set;
} cascade;

/* Returns what comes before the first such mark, and leaves what follows it. */
static zs_span take_until(zs_span *rest, char mark) {
    const char *found = rest->length ? memchr(rest->text, mark, rest->length) : NULL;
    const zs_span before = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    const size_t taken = before.length + (found != NULL);
    *rest = (zs_span){rest->text + taken, rest->length - taken};
    return zs_svg_trimmed(before);
}

static void declare(cascade *c, zs_span name, zs_span value, int rank) {
    for (int i = 0; i < ZS_SVG_PROPERTY_COUNT; i++) {
        if (rank < c->ranks[i] || !zs_span_matches(name, names[i])) continue;
        c->own.values[i] = value;
        c->ranks[i] = rank;
        c->is_set = true;
    }
}

static void declare_all(cascade *c, zs_span block, int rank) {
    while (block.length) {
        zs_span rest = take_until(&block, ';');
        const zs_span name = take_until(&rest, ':'), value = take_until(&rest, '!');
        if (value.length) declare(c, name, value, rest.length ? rank + IMPORTANT : rank);
    }
}

static bool is_combinator(char c) {
    return c == '>' || zs_svg_is_blank(c);
}

/* Nothing in a file is pointed at or has the focus, so rules for those states are dropped. */
static zs_status add_rule(zs_svg_rules *rules, zs_span selector, zs_span block) {
    static const char *const states[] = {":hover", ":focus", ":active", ":visited"};
    for (size_t i = 0; i < sizeof states / sizeof *states; i++)
        if (memmem(selector.text, selector.length, states[i], strlen(states[i]))) return ZS_OK;
    int rank = 1;
    for (size_t i = 0, combinators = 0; i < selector.length; i++) {
        const char c = selector.text[i];
        if (strchr("+~:[\\", c) || (combinators += is_combinator(c)) > ZS_SVG_DEPTH)
            return ZS_FAIL(ZS_UNSUPPORTED,
                           "the style sheet has the selector '%s', and only tags, classes and ids are read",
                           zs_show(selector).text);
        const bool is_tag = zs_is_ascii_letter(c) && (!i || is_combinator(selector.text[i - 1]));
        if (rank < INLINE / 2) rank += c == '#' ? 1 << 12 : c == '.' ? 1 << 6 : is_tag;
    }
    return selector.length ? ZS_PUSH(*rules, ((rule){selector, block, rank})) : ZS_OK;
}

/* At-rules are skipped, with any blocks in them. */
zs_status zs_svg_read_rules(zs_svg_rules *rules, char *sheet) {
    for (char *comment = sheet; (comment = strstr(comment, "/*"));) {
        const char *end = strstr(comment + 2, "*/");
        memset(comment, ' ', end ? (size_t)(end + 2 - comment) : strlen(comment));
    }
    for (const char *at = sheet; *(at += strspn(at, " \t\n\r;"));) {
        zs_span selectors = {at, strcspn(at, *at == '@' ? "{;" : "{")};
        at += selectors.length;
        if (*at != '{') continue;
        zs_span block = {++at, 0};
        for (int depth = 1; *at && (depth += (*at == '{') - (*at == '}')); at++) block.length++;
        at += *at != 0;
        cascade c = {0};
        if (*selectors.text != '@') declare_all(&c, block, 0);
        while (c.is_set && selectors.length) ZS_TRY(add_rule(rules, take_until(&selectors, ','), block));
    }
    return ZS_OK;
}

static bool is_listed(zs_span word, zs_span list) {
    while (list.length)
        if (zs_span_equals(word, take_until(&list, ' '))) return true;
    return false;
}

/* For a selector with no combinator. */
static bool describes(zs_span selector, const zs_svg_element *element, uint64_t *work) {
    *work += selector.length + 1;
    for (const char *at = selector.text, *end = at + selector.length; at < end;) {
        const char mark = *at;
        zs_span word = {at += mark == '.' || mark == '#', 0};
        for (; at < end && *at != '.' && *at != '#'; at++) word.length++;
        const zs_span list = mark == '.'   ? zs_span_of(element->classes)
                             : mark == '#' ? zs_span_of(element->id)
                                           : zs_span_of(element->name);
        *work += list.length;
        if (mark != '*' && !is_listed(word, list)) return false;
    }
    return true;
}

/* The last part of a selector describes the element, and the rest selects its parent or an ancestor. */
static bool selects(zs_span selector, const zs_svg_element *element, uint64_t *work) {
    size_t length = selector.length;
    while (length && !is_combinator(selector.text[length - 1])) length--;
    if (!describes((zs_span){selector.text + length, selector.length - length}, element, work)) return false;
    bool needs_parent = false;
    while (length && is_combinator(selector.text[length - 1])) needs_parent |= selector.text[--length] == '>';
    for (const zs_svg_element *above = element->parent; length && above && *work < ZS_SVG_MOST_WORK;
         above = needs_parent ? NULL : above->parent)
        if (selects((zs_span){selector.text, length}, above, work)) return true;
    return !length;
}

uint64_t zs_svg_cascade(zs_svg_style *style, const zs_svg_rules *rules, const zs_svg_element *element) {
    uint64_t work = ZS_SVG_ELEMENT_WORK + element->bytes;
    cascade c = {0};
    for (const char **at = element->attributes; *at; at += 2)
        declare(&c, zs_span_of(at[0]), zs_svg_trimmed(zs_span_of(at[1])), ATTRIBUTE);
    for (uint32_t i = 0; i < rules->count && work < ZS_SVG_MOST_WORK; i++) {
        const rule *r = &rules->items[i];
        if (!selects(r->selector, element, &work)) continue;
        declare_all(&c, r->block, r->rank);
        work += 16 * r->block.length;
    }
    const char *own = zs_svg_attribute(element, "style");
    if (own) declare_all(&c, zs_span_of(own), INLINE);
    for (int i = 0; i < ZS_SVG_PROPERTY_COUNT; i++) {
        const zs_span value = c.own.values[i];
        if (value.length ? !zs_span_matches(value, "inherit") : i >= ZS_SVG_OPACITY) style->values[i] = value;
        work += style->values[i].length;
    }
    return work;
}
