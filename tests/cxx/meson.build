if not add_languages('cpp', required: get_option('tests'), native: false)
  subdir_done()
endif

# Only the machine's own instructions let a compiler contract.
native = not meson.is_cross_build() and cc.has_argument('-march=native') ? ['-march=native'] : []
usual_contraction = meson.get_compiler('cpp').get_id() == 'gcc' ? '-ffp-contract=fast' : '-ffp-contract=on'
optimised = static_library('cxx-optimised', 'optimised.cpp',
  cpp_args: [native, usual_contraction], dependencies: harness_dep, override_options: 'optimization=2')

plugins = []
foreach step : ['1', '2']
  plugins += shared_module('plugin-cxx-' + step, 'plugin.cpp',
    cpp_args: '-DSTEP=' + step, dependencies: parallel_dep, name_prefix: '', override_options: 'optimization=0')
endforeach

program = executable('test-cxx', 'algorithms.cpp', 'arguments.cpp', 'columns.cpp', 'functions.cpp', 'grids.cpp',
  'groups.cpp', 'lambdas.cpp', 'mixed.c', 'objects.cpp', 'recordings.cpp', 'segments.cpp', 'standard.cpp', 'unloading.cpp',
  link_depends: plugins,
  link_whole: optimised,
  cpp_args: ['-Wpedantic', '-Wshadow', '-Wconversion'],
  dependencies: [harness_dep, cc.find_library('dl', required: false)],
  override_options: 'optimization=0',
)
test('cxx', program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: 'cxx', timeout: 300)
test('cxx-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
