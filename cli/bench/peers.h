/* The benchmarks that need other tools or several processes. They are the scripts of the source tree's
 * bench/, whose all.py prints Markdown: for each a heading, then tables and remarks. */
#ifndef ZS_CLI_BENCH_PEERS_H
#define ZS_CLI_BENCH_PEERS_H

#include "cli/options.h"

zs_status peers_check(const char *folder);

/* Runs them on this program, and shows what they print unless the request is for JSON. The caller frees
 * *text, also on failure. */
zs_status peers_run(char **text, const char *folder, const request *r);

/* That text as the field "peers" of an open object. */
void json_peers(char *text);

#endif
