#include "geometry/read/names.h"

#include <stdio.h>

/* The slot that holds spelling, or the empty one where it belongs. */
static uint32_t *slot_of(const zs_names *names, zs_span spelling) {
    uint64_t hash = 0;
    for (size_t i = 0; i < spelling.length; i++) {
        hash = (hash + (unsigned char)spelling.text[i]) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    for (;; hash++) {
        uint32_t *slot = &names->slots[hash & (names->slot_count - 1)];
        if (!*slot || zs_span_equals(names->list.items[*slot - 1].spelling, spelling)) return slot;
    }
}

zs_name *zs_names_find(const zs_names *names, zs_span spelling) {
    const uint32_t found = names->slot_count ? *slot_of(names, spelling) : 0;
    return found ? &names->list.items[found - 1] : NULL;
}

zs_status zs_names_add(zs_names *names, zs_name name) {
    if (names->list.count >= names->slot_count / 2) {
        const uint32_t slot_count = names->slot_count ? 2 * names->slot_count : 16;
        uint32_t *slots = calloc(slot_count, sizeof *slots);
        if (!slots) return ZS_FAIL_MEMORY();
        free(names->slots);
        names->slots = slots;
        names->slot_count = slot_count;
        for (uint32_t i = 0; i < names->list.count; i++)
            *slot_of(names, names->list.items[i].spelling) = i + 1;
    }
    ZS_TRY(ZS_PUSH(names->list, name));
    *slot_of(names, name.spelling) = names->list.count;
    return ZS_OK;
}

void zs_names_release(zs_names *names) {
    free(names->list.items);
    free(names->slots);
    *names = (zs_names){0};
}

void zs_suggestion_offer(zs_suggestion *suggestion, zs_span candidate) {
    const zs_span word = suggestion->word;
    /* Any letter is one change from any other, so a short word must be very near. */
    const size_t allowed = word.length < 2 ? 0 : word.length < 5 ? 1 : word.length < 9 ? 2 : 3;
    if (candidate.length > word.length + allowed || word.length > candidate.length + allowed) return;
    const size_t distance = zs_edit_distance(word.text, word.length, candidate.text, candidate.length);
    if (distance > allowed || (suggestion->best.text && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

zs_hint zs_suggestion_hint(const zs_suggestion *suggestion) {
    zs_hint hint = {""};
    if (suggestion->best.text)
        (void)snprintf(hint.text, sizeof hint.text, "; did you mean '%s'?", zs_show(suggestion->best).text);
    return hint;
}
