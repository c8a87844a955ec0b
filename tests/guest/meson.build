guest_support = static_library('guest-support', 'crowd.c', 'own_cuda.c', '../jit/shared.c', dependencies: support_dep)

# It brings `main`; see isolated.h.
isolated = static_library('guest-isolated', 'isolated.c', dependencies: [support_dep, cmocka])
isolated_dep = declare_dependency(dependencies: [support_dep, cmocka], link_with: [isolated, guest_support])

plugins = []
foreach step : ['1', '2']
  plugins += shared_module('plugin-' + step, 'plugin.c',
    c_args: '-DSTEP=' + step,
    dependencies: parallel_dep,
    name_prefix: '',
  )
endforeach

own_openmp = dependency('openmp', language: 'c', required: get_option('openmp'))
plugins += shared_module('own-team', 'own_team.c', dependencies: own_openmp, name_prefix: '')

wrapped = ['malloc', 'calloc', 'realloc', 'posix_memalign', 'strdup', 'strndup', 'tsearch', 'free']
if have_cuda # every way into the CUDA runtime
  wrapped += ['par_find_precompiled', 'par_function_of_stub']
  wrapped += ['par_cub_sort', 'par_load_surveys', 'par_survey_keys', 'par_widen_keys']
endif
ledger_dep = declare_dependency(
  compile_args: have_cuda ? '-DHAVE_CUDA' : [],
  dependencies: internals_dep,
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  link_whole: internals,
  sources: 'ledger.c',
)

guests = {
  'threads': [isolated_dep, own_openmp],
  'stack': [trials_dep, isolated_dep],
  'process': isolated_dep,
  'unloading': [cmocka, dependency('threads'), cc.find_library('dl', required: false)],
  'contexts': isolated_dep,
  'capture': isolated_dep,
  'queues': declare_dependency(dependencies: harness_dep, link_with: guest_support),
  'scarcity': declare_dependency(
    dependencies: [ledger_dep, trials_dep, harness_dep],
    link_args: '-Wl,--wrap=par_run,--wrap=upload_arrays',
    link_with: guest_support,
  ),
  'soak': [ledger_dep, isolated_dep],
}
if have_cuda
  guests += {'runtime': [isolated_dep, library_dependencies]}
  guests += {'replay': declare_dependency(dependencies: [internals_dep, harness_dep], link_whole: internals)}
  guests += {'faults': declare_dependency(
    dependencies: [internals_dep, trials_dep, harness_dep],
    link_args: '-Wl,--wrap=' + ',--wrap='.join(['par_run', 'par_load_kernel', 'par_cub_sort', 'upload_arrays', 'check_ran']),
    link_whole: internals,
  )}
  mock_driver = shared_module('mock-libcuda', 'mock_driver.c', link_args: '-Wl,-soname,libcuda.so.1', name_prefix: '')
  driver_errors = executable('test-driver_errors', 'driver_errors.c',
    dependencies: [isolated_dep, cuda_headers],
    link_depends: mock_driver,
    override_options: test_options,
  )
  test('driver_errors', driver_errors, env: waiting, timeout: 300)
endif

foreach name, dependencies : guests
  program = executable('test-' + name, name + '.c',
    dependencies: dependencies,
    link_depends: name == 'unloading' ? plugins : [],
    override_options: test_options,
  )
  if name not in ['capture', 'contexts', 'faults', 'queues', 'replay', 'runtime']
    test(name, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: {'threads': 'threads', 'soak': 'slow'}.get(name, []), timeout: 300)
  endif
  test(name + '-gpu', program, env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 300)
endforeach
