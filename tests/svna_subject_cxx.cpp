/* The subject, compiled as C++. */
#include "tests/svna_subject.c"
