if not add_languages('cpp', required: get_option('tests'), native: false)
  subdir_done()
endif

program = executable('test-cxx', 'algorithms.cpp', 'arguments.cpp', 'functions.cpp', 'groups.cpp', 'grids.cpp', 'mixed.c', 'segments.cpp',
  cpp_args: ['-Wpedantic', '-Wshadow', '-Wconversion'],
  dependencies: harness_dep,
  override_options: 'optimization=0',
)
test('cxx', program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: 'cxx', timeout: 300)
test('cxx-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
