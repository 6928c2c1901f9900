// Decides which threads of a state machine go on: see opencl/waits/StateMachine.h.

enum { SE_RUNNING, SE_DONE, SE_BARRIER, SE_STEP, SE_YIELD, SE_SHUFFLE, SE_BALLOT, SE_MATCH };

// Each thread has one. The one after the last thread's says whether any was released.
typedef struct __attribute__((may_alias)) {
  uchar kind;
  uchar source; // The lane that a shuffle reads.
  ushort state; // Where the thread waits, numbered in the order of the code.
  uint word;    // The mask, and after the release the result.
  ulong value;
} se_request;

#define SE_REQUEST(address) ((local se_request *)address)

SE_INLINE void se_schedule_post(local char *request, uint kind, uint state, uint mask, ulong value,
                                uint source) {
  local se_request *own = SE_REQUEST(request);
  own->kind = kind, own->source = source % 32, own->state = state, own->word = mask,
  own->value = value;
}

#define se_schedule_start(own) se_schedule_post(own, SE_RUNNING, 0, 0, 0, 0)
#define se_schedule_get_state(own) SE_REQUEST(own)->state
#define se_schedule_get_result(own) SE_REQUEST(own)->word
#define se_schedule_find_resume(own)                                                               \
  (SE_REQUEST(own)->kind == SE_RUNNING ? SE_REQUEST(own)->state : ~0u)
#define se_schedule_goes_on(requests, count) (SE_REQUEST(requests)[count].word != 0)

// The lanes of `lane`'s warp operation, or none if one that it needs has yet to come.
SE_INLINE uint se_find_meeting(local se_request *warp, uint count, uint lane) {
  uint lanes = 0;
  for (uint other = 0; other < count; ++other) {
    if ((other != lane && !(warp[lane].word >> other & 1)) || warp[other].kind == SE_DONE)
      continue;
    if (warp[other].kind != warp[lane].kind || warp[other].word != warp[lane].word)
      return 0;
    lanes |= 1u << other;
  }
  return lanes;
}

SE_INLINE uint se_find_result(local se_request *warp, uint count, uint lanes, uint lane) {
  if (warp[lane].kind == SE_SHUFFLE)
    return lanes >> warp[lane].source & 1 ? warp[warp[lane].source].value : 0;
  uint result = 0;
  for (uint other = 0; other < count; ++other)
    result |= (uint)(warp[lane].kind == SE_BALLOT ? warp[other].value != 0
                                                  : warp[other].value == warp[lane].value)
              << other;
  return result & lanes;
}

SE_INLINE bool se_release_meetings(local se_request *warp, uint count) {
  bool released = false;
  for (uint first = 0; first < count; ++first) {
    const uint lanes = warp[first].kind >= SE_SHUFFLE ? se_find_meeting(warp, count, first) : 0;
    for (uint rest = lanes; rest != 0; rest &= rest - 1) {
      const uint lane = popcount(~rest & (rest - 1));
      warp[lane].word = se_find_result(warp, count, lanes, lane);
      warp[lane].kind = SE_RUNNING;
      released = true;
    }
  }
  return released;
}

// Lanes that spin go last, so that the one which they wait for can run.
#define SE_TURN(request)                                                                           \
  (request.kind == SE_STEP ? request.state : request.kind == SE_YIELD ? 1u << 16 : ~0u)

// The lanes at the earliest step go on together, which keeps a warp in step.
SE_INLINE bool se_release_steps(local se_request *warp, uint count) {
  uint earliest = ~0u, lanes = 0;
  for (uint lane = 0; lane < count; ++lane) {
    const uint turn = SE_TURN(warp[lane]);
    lanes = (turn < earliest ? 0 : lanes) | (uint)(turn <= earliest) << lane;
    earliest = min(earliest, turn);
  }
  for (uint lane = 0; lane < count && earliest != ~0u; ++lane)
    if (lanes >> lane & 1)
      warp[lane].kind = SE_RUNNING, warp[lane].word = lanes;
  return earliest != ~0u;
}

SE_INLINE bool se_release_barrier(local se_request *all, uint count) {
  uint waiting = 0, votes = 0;
  for (uint i = 0; i < count; ++i) {
    if (all[i].kind != SE_BARRIER && all[i].kind != SE_DONE)
      return false;
    waiting += all[i].kind == SE_BARRIER;
    votes += all[i].value != 0;
  }
  for (uint i = 0; i < count; ++i)
    if (all[i].kind == SE_BARRIER)
      all[i].kind = SE_RUNNING, all[i].word = votes;
  return waiting != 0;
}

// One thread runs it.
SE_INLINE void se_schedule_round(local char *requests, uint count) {
  local se_request *all = SE_REQUEST(requests);
  bool released = se_release_barrier(all, count);
  for (uint first = 0; first < count; first += 32) {
    const uint lanes = min(count - first, 32u);
    released |= se_release_meetings(all + first, lanes) || se_release_steps(all + first, lanes);
  }
  all[count].word = released;
}
