prelude = files(
  '../../include/parallel/random.h',
  'prelude/check.cuh',
  'prelude/prelude.cuh',
  'prelude/prelude_atomic.cuh',
  'prelude/prelude_builtin.cuh',
  'prelude/prelude_cxx.cuh',
  'prelude/prelude_cxx_array.cuh',
  'prelude/prelude_cxx_bindings.cuh',
  'prelude/prelude_cxx_limits.cuh',
  'prelude/prelude_random.cuh',
)
bundle = custom_target('bundle',
  input: [prelude, kernel_headers],
  output: 'bundle.c',
  command: [find_program('bundle.py'), '@OUTPUT@', '@INPUT@'],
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
  'c/undefined.c',
  'c/variable_length.c',
  'cxx.c',
  'fingerprint.c',
  'name_list.c',
  'reach.c',
  'tokens.c',
  'translation.c',
  'write.c',
)

library_args += '-DPAR_BUILD_TOOLKIT="@0@"'.format(cuda_libraries)
library_sources += [bundle, translator_sources, files(
  'cache.c',
  'compile.c',
  'entry.c',
  'large_stack.c',
  'nvrtc.c',
  'nvrtc_guard.c',
)]
