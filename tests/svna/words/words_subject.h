/* svna/words.h on the device under test. */
#ifndef ZS_TESTS_SVNA_WORDS_WORDS_SUBJECT_H
#define ZS_TESTS_SVNA_WORDS_WORDS_SUBJECT_H

#include "tests/svna/words/words_question.h"
#include "zerosieve/core.h"

/* bits is that of one word. The rounding matters only on a GPU. */
zs_status ask(bool gpu, int bits, zs_rounding rounding, const question *questions, size_t count,
              answer *answers);

#endif
