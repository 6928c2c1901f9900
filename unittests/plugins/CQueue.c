#include "CQueue.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct Mark {
  int references;
  int reached;
  Outcome outcome;
};

typedef enum TaskKind { Work, Reach, Wait, Reset, Stop } TaskKind;

typedef struct Task {
  TaskKind kind;
  Mark *mark;
  void (*run)(void *data, Outcome *outcome);
  void *data;
  struct Task *next;
} Task;

struct SeStream {
  pthread_t thread;
  pthread_cond_t queued;
  Task *first;
  Task *last;
};

/* One lock for every queue and mark. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t markReached = PTHREAD_COND_INITIALIZER;

void *allocateOrAbort(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, 256, bytes) != 0)
    abort();
  return memset(memory, 0, bytes);
}

Mark *createMark(void) {
  Mark *mark = allocateOrAbort(sizeof(Mark));
  mark->references = 1;
  return mark;
}

void releaseMark(Mark *mark) {
  pthread_mutex_lock(&mutex);
  if (mark && --mark->references == 0)
    free(mark);
  pthread_mutex_unlock(&mutex);
}

void reachMark(Mark *mark, const Outcome *outcome) {
  pthread_mutex_lock(&mutex);
  mark->reached = 1;
  mark->outcome = *outcome;
  pthread_cond_broadcast(&markReached);
  pthread_mutex_unlock(&mutex);
}

int readMark(Mark *mark, int wait, Outcome *outcome) {
  pthread_mutex_lock(&mutex);
  while (wait && !mark->reached)
    pthread_cond_wait(&markReached, &mutex);
  const int reached = mark->reached;
  *outcome = mark->outcome;
  pthread_mutex_unlock(&mutex);
  return reached;
}

static void push(SeStream *stream, Task value) {
  Task *task = allocateOrAbort(sizeof(Task));
  *task = value;
  pthread_mutex_lock(&mutex);
  if (task->mark)
    ++task->mark->references;
  *(stream->first ? &stream->last->next : &stream->first) = task;
  stream->last = task;
  pthread_cond_signal(&stream->queued);
  pthread_mutex_unlock(&mutex);
}

static Task pop(SeStream *stream) {
  pthread_mutex_lock(&mutex);
  while (!stream->first)
    pthread_cond_wait(&stream->queued, &mutex);
  const Task task = *stream->first;
  free(stream->first);
  stream->first = task.next;
  pthread_mutex_unlock(&mutex);
  return task;
}

static void *serve(void *stream) {
  Outcome outcome = {SE_OK, ""};
  for (Task task = pop(stream); task.kind != Stop; task = pop(stream)) {
    Outcome theirs = {SE_OK, ""};
    if (task.kind == Work && outcome.status == SE_OK)
      task.run(task.data, &outcome);
    else if (task.kind == Reach)
      reachMark(task.mark, &outcome);
    else if (task.kind == Wait)
      readMark(task.mark, 1, &theirs);
    if (task.kind == Reset || outcome.status == SE_OK)
      outcome = theirs;
    releaseMark(task.mark);
    free(task.data);
  }
  return NULL;
}

SeStream *startStream(void) {
  SeStream *stream = allocateOrAbort(sizeof(SeStream));
  pthread_cond_init(&stream->queued, NULL);
  if (pthread_create(&stream->thread, NULL, serve, stream) == 0)
    return stream;
  free(stream);
  return NULL;
}

void stopStream(SeStream *stream) {
  push(stream, (Task){.kind = Stop});
  pthread_join(stream->thread, NULL);
  pthread_cond_destroy(&stream->queued);
  free(stream);
}

void queueWork(SeStream *stream, void (*run)(void *data, Outcome *outcome), void *data) {
  push(stream, (Task){.kind = Work, .run = run, .data = data});
}
void queueReach(SeStream *stream, Mark *mark) { push(stream, (Task){.kind = Reach, .mark = mark}); }
void queueWait(SeStream *stream, Mark *mark) { push(stream, (Task){.kind = Wait, .mark = mark}); }
void queueReset(SeStream *stream) { push(stream, (Task){.kind = Reset}); }
