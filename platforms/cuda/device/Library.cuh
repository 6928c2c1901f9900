// <stdio.h>, <stdlib.h>, <string.h>, <assert.h> and their kin: the few functions that a GPU has,
// which NVRTC itself declares.
#ifndef SE_LIBRARY_H
#define SE_LIBRARY_H

#include <stddef.h>

namespace std {
using ::abs;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

#endif
