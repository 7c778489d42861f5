/* The characters of UTF-8 text. libunistring does the work, and does not depend on the locale. */
#ifndef ZS_BASE_UTF8_H
#define ZS_BASE_UTF8_H

#include <stdbool.h>
#include <string.h>
#include <unistr.h>

/* What a byte that is not UTF-8 is read as. It is below every character. */
enum { ZS_NOT_UTF8 = -1 };

/* Reads the first character of length > 0 bytes, and returns its size. ZS_NOT_UTF8 has size 1. */
static inline size_t zs_utf8_read(const char *text, size_t length, int *character) {
    ucs4_t code = (unsigned char)*text;
    const int size = code < 0x80 ? 1 : u8_mbtoucr(&code, (const uint8_t *)text, length);
    *character = size < 0 ? ZS_NOT_UTF8 : (int)code;
    return size < 0 ? 1 : (size_t)size;
}

/* Returns the character at *at in a string, and moves *at past it. *at must not be at the end. */
static inline int zs_utf8_next(const char **at) {
    int character;
    *at += zs_utf8_read(*at, strnlen(*at, 4), &character);
    return character;
}

/* Writes a valid character in at most four bytes, and returns how many. */
static inline size_t zs_utf8_write(char *out, int character) {
    return (size_t)u8_uctomb((uint8_t *)out, (ucs4_t)character, 4);
}

/* Whether c is a byte of a character other than its first. */
static inline bool zs_utf8_continues(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

#endif
