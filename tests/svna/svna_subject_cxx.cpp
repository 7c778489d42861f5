/* The subject, compiled as C++. */
#include "tests/svna/svna_subject.c"
