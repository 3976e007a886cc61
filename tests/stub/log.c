/* The log that tests read, and the helpers that answer queries and make objects. */
#include "stub.h"

#include <stdio.h>

/* A line for each sharing command, and for each check that failed. Each test has a thread of its own. */
static _Thread_local char text[1 << 14];

void log_line(const char *command, const char *fault) {
    size_t length = strlen(text);
    snprintf(text + length, sizeof text - length, fault ? "FAULT in %s: %s\n" : "%s\n", command, fault);
}

cl_int take_log(QUERY) {
    cl_int status = ANSWER_TEXT(text);
    text[0] = 0;
    return status;
}

cl_int answer(const void *source, size_t length, QUERY) {
    if (value && size < length) return CL_INVALID_VALUE;
    if (value) memcpy(value, source, length);
    if (size_ret) *size_ret = length;
    return CL_SUCCESS;
}

void *made(const void *source, size_t size, cl_int *status) {
    if (status) *status = CL_SUCCESS;
    return memcpy(malloc(size), source, size);
}
