// The functions that --use_fast_math replaces with their intrinsics.

#define cosf __cosf
#define expf __expf
#define exp10f __exp10f
#define logf __logf
#define log10f __log10f
#define log2f __log2f
#define powf __powf
#define sinf __sinf
#define tanf __tanf
