prelude = files(
  '../../include/parallel/random.h',
  'prelude/check.cuh',
  'prelude/prelude.cuh',
  'prelude/prelude_atomic.cuh',
  'prelude/prelude_builtin.cuh',
  'prelude/prelude_cxx.cuh',
  'prelude/prelude_random.cuh',
)
embedded_sources = custom_target('embedded',
  input: [prelude, kernel_headers],
  output: 'embedded.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)

library_args += '-DPAR_BUILD_TOOLKIT="@0@"'.format(cuda_root)
library_sources += embedded_sources
library_sources += files(
  'c/calls.c',
  'c/declarations.c',
  'c/expressions.c',
  'c/initializers.c',
  'c/library.c',
  'c/literals.c',
  'c/operators.c',
  'c/parser.c',
  'c/records.c',
  'c/specifiers.c',
  'c/statements.c',
  'c/types.c',
  'cache.c',
  'compile.c',
  'cxx.c',
  'nvrtc.c',
  'reach.c',
  'source.c',
  'tokens.c',
)
