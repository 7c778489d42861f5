/* The little CSS that drawing programs write: declarations in attributes, and rules that select by tag, class
 * and id. */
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

static zs_span trimmed(zs_span s) {
    while (s.length && zs_svg_is_blank(s.text[s.length - 1])) s.length--;
    while (s.length && zs_svg_is_blank(*s.text)) s = (zs_span){s.text + 1, s.length - 1};
    return s;
}

/* Returns what comes before the first such mark, and leaves what follows it. */
static zs_span take_until(zs_span *rest, char mark) {
    const char *found = rest->length ? memchr(rest->text, mark, rest->length) : NULL;
    const zs_span before = {rest->text, found ? (size_t)(found - rest->text) : rest->length};
    const size_t taken = before.length + (found != NULL);
    *rest = (zs_span){rest->text + taken, rest->length - taken};
    return trimmed(before);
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

static zs_status add_rule(zs_svg_rules *rules, zs_span selector, zs_span block) {
    int rank = 1 + (selector.length && !strchr(".#*", *selector.text));
    for (size_t i = 0; i < selector.length; i++) {
        if (strchr(" \t\n\r>+~:[\\", selector.text[i]))
            return ZS_FAIL(ZS_UNSUPPORTED,
                           "the style sheet has the selector '%s', and only tags, classes and ids are read",
                           zs_show(selector).text);
        if (rank < INLINE / 2) rank += selector.text[i] == '#' ? 1 << 10 : selector.text[i] == '.' ? 2 : 0;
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

static bool selects(zs_span selector, zs_span tag, zs_span classes, zs_span id) {
    for (const char *at = selector.text, *end = at + selector.length; at < end;) {
        const char mark = *at;
        zs_span word = {at += mark == '.' || mark == '#', 0};
        for (; at < end && *at != '.' && *at != '#'; at++) word.length++;
        if (mark != '*' && !is_listed(word, mark == '.' ? classes : mark == '#' ? id : tag)) return false;
    }
    return true;
}

static zs_span span_or_empty(const zs_svg_element *element, const char *attribute) {
    const char *text = zs_svg_attribute(element, attribute);
    return zs_span_of(text ? text : "");
}

uint64_t zs_svg_cascade(zs_svg_style *style, const zs_svg_rules *rules, const zs_svg_element *element) {
    const zs_span tag = zs_span_of(element->name), classes = span_or_empty(element, "class"),
                  id = span_or_empty(element, "id");
    uint64_t work = element->bytes;
    cascade c = {0};
    for (const char **at = element->attributes; *at; at += 2)
        declare(&c, zs_span_of(at[0]), trimmed(zs_span_of(at[1])), ATTRIBUTE);
    for (uint32_t i = 0; i < rules->count && work < UINT32_MAX; i++) {
        const rule *r = &rules->items[i];
        const bool applies = selects(r->selector, tag, classes, id);
        if (applies) declare_all(&c, r->block, r->rank);
        work += r->selector.length + classes.length + id.length + (applies ? 16 * r->block.length : 0);
    }
    declare_all(&c, span_or_empty(element, "style"), INLINE);
    for (int i = 0; i < ZS_SVG_PROPERTY_COUNT; i++) {
        const zs_span value = c.own.values[i];
        if (value.length ? !zs_span_matches(value, "inherit") : i >= ZS_SVG_OPACITY) style->values[i] = value;
        work += style->values[i].length;
    }
    return work;
}
