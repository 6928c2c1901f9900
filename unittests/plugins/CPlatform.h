/* A whole platform in plain C, with the required table and resetStream alone. */
#pragma once

#include <streamexecutor/plugin/Abi.h>

/* Its tables, for an entry point to name and hand out. */
SePlugin makeCPlatform(void);

/* Sets the calling thread's message, and returns `status`. */
SeStatus fail(SeStatus status, const char *message);
