/* The C platform's streams: a thread each, running a list of tasks. */
#pragma once

#include <streamexecutor/plugin/Abi.h>

typedef struct Outcome {
  SeStatus status;
  char message[256];
} Outcome;

/* A counted reference to a point that a stream, or the host, will reach. */
typedef struct Mark Mark;
Mark *createMark(void);
void releaseMark(Mark *mark);
void reachMark(Mark *mark, const Outcome *outcome);
/* Whether it is reached, and if so how. With `wait`, it always is. */
int readMark(Mark *mark, int wait, Outcome *outcome);

SeStream *startStream(void);
void stopStream(SeStream *stream);
/* `run` is skipped on a failed stream. Either way `data` is then passed to free. */
void queueWork(SeStream *stream, void (*run)(void *data, Outcome *outcome), void *data);
void queueReach(SeStream *stream, Mark *mark);
void queueWait(SeStream *stream, Mark *mark);
void queueReset(SeStream *stream);

/* Zeroed and aligned to 256 bytes. A test plugin has no use in outliving the heap, so it aborts. */
void *allocateOrAbort(size_t bytes);
