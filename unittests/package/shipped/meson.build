project('shipped', 'cpp', default_options: ['cpp_std=c++20'])
se = dependency('streamexecutor')

grow = custom_target(
  input: 'grow.cu',
  output: ['grow.kernels.cpp', 'grow.kernels.h'],
  depfile: 'grow.kernels.d',
  command: [se.get_variable('compiler'), '--embed', '@INPUT@', '-o', '@OUTPUT0@', '-MF', '@DEPFILE@',
            '--kernel=growFloats=grow<float>'],
)
executable('shipped', 'Shipped.cpp', grow, dependencies: se)
