#include "geometry/read/formula/token.h"

#include "geometry/read/number.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The first that matches is taken. */
static const struct {
    const char *text;
    zs_token_kind kind;
} symbols[] = {
    {"+", ZS_TOKEN_PLUS},
    {"-", ZS_TOKEN_MINUS},
    {"(", ZS_TOKEN_OPEN},
    {")", ZS_TOKEN_CLOSE},
    {",", ZS_TOKEN_COMMA},
    {"**", ZS_TOKEN_POWER},
    {"*", ZS_TOKEN_TIMES},
    {"^", ZS_TOKEN_POWER},
    {"//", ZS_TOKEN_BAD},
    {"/*", ZS_TOKEN_BAD},
    {"/", ZS_TOKEN_DIVIDE},
    {"==", ZS_TOKEN_SAME},
    {"=", ZS_TOKEN_EQUALS},
    {":=", ZS_TOKEN_DEFINE},
    {"<>", ZS_TOKEN_UNEQUAL},
    {"<=", ZS_TOKEN_LESS_EQUAL},
    {"<", ZS_TOKEN_LESS},
    {"≤", ZS_TOKEN_LESS_EQUAL},
    {">=", ZS_TOKEN_GREATER_EQUAL},
    {">", ZS_TOKEN_GREATER},
    {"≥", ZS_TOKEN_GREATER_EQUAL},
    {"[", ZS_TOKEN_OPEN},
    {"]", ZS_TOKEN_CLOSE},
    {"{", ZS_TOKEN_OPEN},
    {"}", ZS_TOKEN_CLOSE},
    {"|", ZS_TOKEN_BAR},
    {"√", ZS_TOKEN_ROOT},
    {"°", ZS_TOKEN_DEGREES},
    {";", ZS_TOKEN_SEMICOLON},
    {".*", ZS_TOKEN_TIMES},
    {"./", ZS_TOKEN_DIVIDE},
    {".^", ZS_TOKEN_POWER},
    {"π", ZS_TOKEN_NAME},
    {":", ZS_TOKEN_COLON},
    {"?", ZS_TOKEN_QUESTION},
    {"%", ZS_TOKEN_MODULO},
    {"&&", ZS_TOKEN_AND},
    {"&", ZS_TOKEN_AND},
    {"∧", ZS_TOKEN_AND},
    {"∨", ZS_TOKEN_OR},
    {"!=", ZS_TOKEN_UNEQUAL},
    {"~=", ZS_TOKEN_UNEQUAL},
    {"≠", ZS_TOKEN_UNEQUAL},
    {"!", ZS_TOKEN_NOT},
    {"~", ZS_TOKEN_NOT},
    {"¬", ZS_TOKEN_NOT},
    {"∛", ZS_TOKEN_CUBE_ROOT},
    {"⌊", ZS_TOKEN_FLOOR_OPEN},
    {"⌋", ZS_TOKEN_FLOOR_CLOSE},
    {"⌈", ZS_TOKEN_CEIL_OPEN},
    {"⌉", ZS_TOKEN_CEIL_CLOSE},
};

/* After a backslash. Any other command is read as a plain name. */
static const char *const latex_commands[][4] = {
    [ZS_TOKEN_TIMES] = {"cdot", "times"},
    [ZS_TOKEN_DIVIDE] = {"div"},
    [ZS_TOKEN_MODULO] = {"bmod"},
    [ZS_TOKEN_LESS] = {"lt"},
    [ZS_TOKEN_LESS_EQUAL] = {"le", "leq"},
    [ZS_TOKEN_GREATER] = {"gt"},
    [ZS_TOKEN_GREATER_EQUAL] = {"ge", "geq"},
    [ZS_TOKEN_UNEQUAL] = {"ne", "neq"},
    [ZS_TOKEN_AND] = {"land", "wedge"},
    [ZS_TOKEN_OR] = {"lor", "vee"},
    [ZS_TOKEN_NOT] = {"lnot", "neg"},
    [ZS_TOKEN_FLOOR_OPEN] = {"lfloor"},
    [ZS_TOKEN_FLOOR_CLOSE] = {"rfloor"},
    [ZS_TOKEN_CEIL_OPEN] = {"lceil"},
    [ZS_TOKEN_CEIL_CLOSE] = {"rceil"},
    [ZS_TOKEN_FRAC] = {"frac", "dfrac", "tfrac"},
};

static const char *const latex_blanks[] = {"\\left", "\\right", "\\,", "\\;", "\\!"};

static const char *const qualifiers[] = {"np.",  "numpy.", "math.",  "Math.",  "Mathf.", "MathF.",
                                         "jnp.", "sp.",    "sympy.", "torch.", "std::",  "glm::"};

static const struct {
    const char *text;
    double numerator, denominator;
} fractions[] = {{"½", 1, 2}, {"⅓", 1, 3}, {"⅔", 2, 3}, {"¼", 1, 4}, {"¾", 3, 4}, {"⅕", 1, 5}, {"⅛", 1, 8}};

static const char *const superscripts[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", "⁺", "⁻"};
enum { RAISED_PLUS = 10, RAISED_MINUS = 11 };

/* What to write in place of signs that other languages have. The first that matches is taken. */
static const struct {
    const char *text, *advice;
} foreign_signs[] = {
    {"//", "write floor(x/2), or # for a comment"},
    {"/*", "a comment starts with #"},
    {"±", "write an equation that has both branches, such as y^2 = x"},
    {".vtk", "a file's name goes in quotes, as in field('scan.vtk')"},
    {"'", "leave out the quotation marks"},
    {"\"", "leave out the quotation marks"},
};

/* The length of prefix if text starts with it, else 0. */
static zs_place match(const char *text, const char *prefix) {
    zs_place i = 0;
    for (; prefix[i]; i++)
        if (text[i] != prefix[i]) return 0;
    return i;
}

static int superscript_at(const char *text) {
    for (int i = 0; i < (int)COUNT(superscripts); i++)
        if (match(text, superscripts[i])) return i;
    return -1;
}

/* Accented Latin, Greek, Cyrillic, kana and ideographs. π stands alone, so that 2πr is a product. */
static bool is_letter(int c) {
    if (c < 0x80) return c == '_' || zs_is_ascii_letter((char)c);
    return c == 0xB5 || (c >= 0xC0 && c <= 0x24F) || (c >= 0x386 && c <= 0x4FF && c != 0x3C0) ||
           (c >= 0x3041 && c <= 0x9FFF);
}

/* Returns start if no name starts there. */
static zs_place name_end(const zs_source *source, zs_place start) {
    zs_place end = start;
    while (end < source->length) {
        int c;
        const size_t size = zs_utf8_read(source->text + end, source->length - end, &c);
        const bool digit = (c >= '0' && c <= '9') || (c >= 0x2080 && c <= 0x2089); /* or a subscript */
        if (!is_letter(c) && !(digit && end > start)) break;
        end += (zs_place)size;
    }
    return end;
}

/* The length of the blank that a backslash starts: a joined line, or LaTeX's spacing and sizing. Else 0. */
static zs_place escaped_blank(const char *text) {
    const zs_place spaces = (zs_place)strspn(text + 1, " ");
    if (text[1 + spaces] == '\n') return 2 + spaces;
    if (spaces) return 1 + spaces;
    for (size_t i = 0; i < COUNT(latex_blanks); i++) {
        const zs_place length = match(text, latex_blanks[i]);
        if (length && !(zs_is_ascii_letter(text[1]) && zs_is_ascii_letter(text[length]))) return length;
    }
    return 0;
}

static void skip_blanks(const char *text, zs_token *token) {
    for (zs_place length = 1; length; token->start += length) {
        const char *next = text + token->start;
        token->starts_line |= *next == '\n';
        if (*next == '#')
            length = (zs_place)strcspn(next, "\n");
        else if (*next == '\\')
            length = escaped_blank(next);
        else
            length = *next == ' ' || *next == '\n';
    }
}

static zs_token finish(zs_token token, zs_token_kind kind, size_t length) {
    token.kind = kind;
    token.end = token.start + (zs_place)length;
    return token;
}

static zs_token read_name(const zs_source *source, zs_token token, zs_place end) {
    const char after = source->text[end];
    for (size_t i = 0; (after == '.' || after == ':') && i < COUNT(qualifiers); i++) {
        const zs_place rest = token.start + match(source->text + token.start, qualifiers[i]);
        if (rest == token.start || !zs_is_ascii_letter(source->text[rest])) continue;
        token.qualified = true;
        token.start = rest;
        end = name_end(source, rest);
        break;
    }
    return finish(token, ZS_TOKEN_NAME, end - token.start);
}

static zs_token read_latex_command(const zs_source *source, zs_token token) {
    zs_span word = {source->text + token.start + 1, 0};
    while (zs_is_ascii_letter(word.text[word.length])) word.length++;
    for (size_t kind = 0; kind < COUNT(latex_commands); kind++)
        if (zs_span_is_among(word, latex_commands[kind]))
            return finish(token, (zs_token_kind)kind, 1 + word.length);
    token.start++;
    const bool has_base = zs_span_equals(word, zs_span_of("log")) && word.text[word.length] == '_';
    return finish(token, ZS_TOKEN_NAME, has_base ? name_end(source, token.start) - token.start : word.length);
}

/* 0 unless text starts with a quotation mark that is closed on its line. */
static size_t quoted_length(const char *text) {
    if (*text != '"' && *text != '\'') return 0;
    size_t length = 1;
    while ((unsigned char)text[length] >= ' ' && text[length] != *text) length++;
    return text[length] == *text ? length + 1 : 0;
}

zs_token zs_token_read(const zs_source *source, zs_place place) {
    zs_token token = {.start = place};
    skip_blanks(source->text, &token);
    const char *text = source->text + token.start;
    if (!*text) return finish(token, ZS_TOKEN_END, 0);

    size_t length = zs_number_length(text);
    if (length) return finish(token, ZS_TOKEN_NUMBER, length);
    const zs_place end = name_end(source, token.start);
    if (end > token.start) return read_name(source, token, end);
    for (size_t i = 0; i < COUNT(symbols); i++)
        if (match(text, symbols[i].text)) return finish(token, symbols[i].kind, strlen(symbols[i].text));
    if (quoted_length(text)) return finish(token, ZS_TOKEN_QUOTED, quoted_length(text));
    if (text[0] == '\\' && zs_is_ascii_letter(text[1])) return read_latex_command(source, token);
    for (int raised; (raised = superscript_at(text + length)) >= 0;) length += strlen(superscripts[raised]);
    if (length) return finish(token, ZS_TOKEN_SUPERSCRIPT, length);
    for (size_t i = 0; i < COUNT(fractions); i++)
        if (match(text, fractions[i].text))
            return finish(token, ZS_TOKEN_FRACTION, strlen(fractions[i].text));
    int c;
    return finish(token, ZS_TOKEN_BAD, zs_utf8_read(text, source->length - token.start, &c));
}

bool zs_tokens_pair(const zs_source *source, zs_token opener, zs_token closer) {
    if (opener.kind == ZS_TOKEN_BAR) return closer.kind == ZS_TOKEN_BAR;
    if (opener.kind != ZS_TOKEN_OPEN) return closer.kind == opener.kind + 1;
    const char first = source->text[opener.start];
    return source->text[closer.start] == (first == '(' ? ')' : first == '[' ? ']' : '}');
}

zs_status zs_token_explain(const zs_source *source, zs_token token) {
    const char *text = source->text + token.start;
    if (token.kind == ZS_TOKEN_BAD && strchr("\"'", *text) && token.start && text[-1] == '(')
        return ZS_FAIL_AT(source, token.start, "this quotation mark is never closed");
    for (size_t i = 0; i < COUNT(foreign_signs); i++)
        if (match(text, foreign_signs[i].text))
            return ZS_FAIL_AT(source, token.start, "'%s' is not an operator here; %s", foreign_signs[i].text,
                              foreign_signs[i].advice);
    int c;
    (void)zs_utf8_read(text, token.end - token.start, &c);
    if (c < 0x20 || (c >= 0x7F && c < 0xA0))
        return ZS_FAIL_AT(source, token.start, "unexpected control character U+%04X", c);
    if (c < 0x80) return ZS_FAIL_AT(source, token.start, "unexpected character '%c'", *text);
    return ZS_FAIL_AT(source, token.start, "unexpected character '%s' (U+%04X)",
                      zs_show(zs_token_span(source, token)).text, c);
}

bool zs_token_superscript(const zs_source *source, zs_token token, double *value) {
    const int first = superscript_at(source->text + token.start);
    int digits = 0;
    *value = 0;
    for (zs_place place = token.start; place < token.end;) {
        const int raised = superscript_at(source->text + place);
        if (raised < 0 || (raised >= RAISED_PLUS && place > token.start)) return false;
        if (raised < RAISED_PLUS) {
            if (++digits > 15) return false;
            *value = 10 * *value + raised;
        }
        place += (zs_place)strlen(superscripts[raised]);
    }
    if (first == RAISED_MINUS) *value = -*value;
    return digits > 0;
}

void zs_token_fraction(const zs_source *source, zs_token token, double *numerator, double *denominator) {
    size_t i = 0;
    while (i + 1 < COUNT(fractions) && !match(source->text + token.start, fractions[i].text)) i++;
    *numerator = fractions[i].numerator;
    *denominator = fractions[i].denominator;
}
