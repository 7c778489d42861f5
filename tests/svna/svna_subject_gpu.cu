/* The subject, compiled by nvcc for host and device, and run on the device. */
#include "tests/svna/svna_subject.c"
