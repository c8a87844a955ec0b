# USING_FASTEST: its decisions on given costs, whole calls on the stand-in for the GPU, and then the real library.
rules = executable('test-fastest-rules', 'policy.c', have_cuda ? 'hazards.c' : [], have_cuda and have_cxx ? 'hazards_cxx.cpp' : [],
  c_args: have_cxx ? '-DHAVE_CXX' : [],
  dependencies: [internals_dep, harness_dep],
  link_args: have_cuda and have_cxx ? '-Wl,--wrap=par_call_transform' : [],
  link_whole: internals,
  override_options: 'optimization=0',
)
test('fastest-rules', rules, env: {'PAR_TEST_TARGETS': 'cpu'})

staged_calls = executable('test-fastest-staged', 'staged.c',
  objects: [internals.extract_objects(cpu_sources), stand_in.extract_all_objects(recursive: false)],
  dependencies: [cpu_dependencies, isolated_dep],
  include_directories: private_includes,
  link_args: '-Wl,--wrap=par_seconds',
  link_whole: library_parts,
  override_options: 'optimization=0',
)
test('fastest-staged', staged_calls, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: 'threads', timeout: 300)

fastest_plugin = shared_module('fastest-plugin', 'plugin.c',
  dependencies: parallel_dep,
  name_prefix: '',
  override_options: 'optimization=0',
)
real_calls = executable('test-fastest', 'real.c',
  c_args: have_cuda ? '-DHAVE_CUDA' : [],
  dependencies: isolated_dep,
  link_depends: [fastest_plugin, have_cuda ? mock_driver : []],
  override_options: 'optimization=0',
)
test('fastest', real_calls, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: 'slow', timeout: 300)
test('fastest-gpu', real_calls, env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
