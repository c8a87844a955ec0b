have_cxx = add_languages('cpp', required: false, native: false)

# Everyday code, oddities and all, so warnings are off.
sloppy = ['-w', test_args]
unsigned_char = static_library('corpus-unsigned-char', 'corpus/unsigned_char.c',
  c_args: [sloppy, '-funsigned-char'],
  include_directories: public_includes,
  override_options: test_options,
)
existing = files('corpus/existing/first.c', 'corpus/existing/second.c')
embedded = custom_target(input: ['corpus/existing/shapes.h', existing], output: 'existing.h', depfile: 'existing.h.d',
  command: [par_embed, '@INPUT@', '-o', '@OUTPUT@', '--', cc.cmd_array(), '-DWIDE'])
corpus = static_library('corpus', existing, embedded,
  'corpus/complex.c',
  'corpus/corpus.c',
  'corpus/embedded.c',
  'corpus/halves.c',
  'corpus/initializers.c',
  'corpus/integers.c',
  'corpus/names.c',
  'corpus/reals.c',
  'corpus/records.c',
  'corpus/statements.c',
  'corpus/variable_length.c',
  have_cxx ? ['corpus/cxx.cpp', 'corpus/cxx_numbers.cpp'] : [],
  c_args: [sloppy, '-DWIDE'],
  cpp_args: sloppy,
  include_directories: public_includes,
  override_options: 'optimization=0',
)
corpus = [corpus, unsigned_char]
if cc.compiles('#include <stddef.h>\nconstexpr auto n = 1; nullptr_t p; int f(int) [[unsequenced]];',
  args: '-std=gnu2x', name: 'C23')
  corpus += static_library('corpus-c23', 'corpus/c23.c',
    c_args: sloppy,
    include_directories: public_includes,
    override_options: ['optimization=0', 'c_std=gnu2x'],
  )
endif
refusals = static_library('refusals', 'promised.c', 'refusals.c', have_cxx ? ['promised_cxx.cpp', 'refusals_cxx.cpp'] : [],
  c_args: sloppy,
  cpp_args: sloppy,
  include_directories: [public_includes, test_includes],
  override_options: 'optimization=0',
)

eager_plugin = shared_module('eager-plugin', 'eager_plugin.c', dependencies: parallel_dep, name_prefix: '')

programs = {
  'jit': executable('test-jit', 'agreement.c', 'checking.c', 'fast_math.c', 'functions.c', 'process.c', 'shared.c',
    dependencies: [harness_dep, cc.find_library('dl', required: false)],
    link_depends: eager_plugin,
    link_whole: [corpus, refusals],
    override_options: test_options,
  ),
}

if have_cuda
  mock_nvrtc = shared_module('mock-nvrtc', 'mock_nvrtc.c',
    c_args: '-Wno-unused-parameter',
    dependencies: cuda_headers,
    name_prefix: '',
  )
  programs += {
    'jit-internals': executable('test-jit-internals',
      'cache.c', 'child.c', 'kernels.c', 'nvrtc.c', 'shared.c', 'translation.c',
      dependencies: [internals_dep, harness_dep],
      link_args: '-Wl,--wrap=write,--wrap=linkat',
      link_depends: mock_nvrtc,
      link_whole: [corpus, internals],
      override_options: test_options,
    ),
  }
endif

foreach name, program : programs
  test(name, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: 'slow', timeout: 600)
  test(name + '-gpu', program, env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
endforeach

if not meson.is_cross_build() and get_option('b_sanitize') == 'none'
  test('par-embed', find_program('check_embed.py'),
    args: [par_embed.full_path(), meson.project_source_root() / 'include', libparallel, cc.cmd_array()],
    suite: 'slow',
    timeout: 300,
  )
endif
