__global__ void k() {}

// RUN(HELP): --help
// HELP: usage: se-compile

// FAIL(UNKNOWN): --nonsense=1
// UNKNOWN: no option '--nonsense'
// UNKNOWN: status 2

// FAIL(LINKER): -Wl,-z,now
// LINKER: no option '-Wl,-z,now'

// FAIL(STAGE): --print-after=lunch
// STAGE: no stage 'lunch'; the stages are frontend,

// FAIL(NUMBER): --block=0
// FAIL(NUMBER): --block=8,many
// FAIL(NUMBER): --block=1,2,3,4
// NUMBER: --block takes a number from 1 to 1024

// FAIL(THREADS): --block=64,32
// THREADS: at most 1024 threads, not 64,32

// FAIL(LIMIT): --time-limit=-1
// LIMIT: --time-limit takes a number

// FAIL(VALUE): -o
// VALUE: -o needs a value

// FAIL(FILES): Errors.cu
// FILES: give one file

// FAIL(MISSING): --link absent.o
// MISSING: 'absent.o': No such file

// FAIL(OUTPUT): -o absent/k.bin
// OUTPUT: 'absent/k.bin': No such file

// FAIL(OBJECT): --link
// OBJECT: not an object that this se-compile made

// FAIL(SHAPE): --specialize=k
// SHAPE: --specialize needs --block

// FAIL(CPU): --cpu=abacus
// CPU: abacus
