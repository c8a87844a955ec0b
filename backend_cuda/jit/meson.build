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

translator_sources = files(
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
  'cxx.c',
  'reach.c',
  'source.c',
  'tokens.c',
)

library_args += '-DPAR_BUILD_TOOLKIT="@0@"'.format(cuda_libraries)
library_sources += [embedded_sources, translator_sources, files('cache.c', 'compile.c', 'entry.c', 'nvrtc.c')]
