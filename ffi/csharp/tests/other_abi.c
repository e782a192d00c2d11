/* A library that refuses the program's ABI version, and has no other function to call. */

#include <stdint.h>

int32_t outflank_check_abi(uint32_t version) { return version ? 12 : 0; }
const char *outflank_error_message(void) { return "another ABI"; }
const char *outflank_error_rule(void) { return ""; }
int64_t outflank_error_index(void) { return -1; }
