// RUN(KNOWN): --explain -DKNOWN
#ifdef KNOWN
// KNOWN: Includes.cu:[[@LINE+1]]: warning: 'opencv2/absent.hpp' file not found
#include "opencv2/absent.hpp"
#endif

// Any other is passed over only if there is host code that might want it, and if the source tests
// no macro that it might define.
// RUN(HOST): --explain -DANGLED -DHOST_CODE -DTESTS=0
// FAIL(ALONE): -DANGLED -DTESTS=0
// FAIL(IFNDEF): -DANGLED -DHOST_CODE -DTESTS=1
// FAIL(IF): -DANGLED -DHOST_CODE -DTESTS=2
#ifdef ANGLED
// HOST: Includes.cu:[[@LINE+4]]: warning: 'absent.h' file not found
// ALONE: Includes.cu:[[@LINE+3]]: error: 'absent.h' file not found
// IFNDEF: Includes.cu:[[@LINE+2]]: error: 'absent.h' file not found
// IF: Includes.cu:[[@LINE+1]]: error: 'absent.h' file not found
#include <absent.h>
#ifndef A_GUARD
#define A_GUARD
#endif
#if TESTS == 1
#ifndef TILE
#define TILE 16
#endif
#elif TESTS == 2
#if PRECISION > 1
#endif
#endif
#else
// FAIL(QUOTED): -DQUOTED -DHOST_CODE
#ifdef QUOTED
// QUOTED: Includes.cu:[[@LINE+1]]:{{.*}}error: 'cuda_absent.h' file not found
#include "cuda_absent.h"
#endif
#endif

#ifdef HOST_CODE
int main() { return absent(); }
#endif

__global__ void k(int *x) { *x = 1; }
