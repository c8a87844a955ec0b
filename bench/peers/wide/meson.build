if not (tbb.found() and cxx.has_argument(march) and cxx.has_header('ips4o.hpp', args: '-fopenmp'))
  subdir_done()
endif

wide_calls = static_library('wide-calls', 'calls.c', 'waves.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)
wide_loop = static_library('wide-loop', 'waves.c',
  c_args: [march, '-ffast-math', '-fopenmp'],
  dependencies: parallel_dep,
  override_options: 'optimization=3',
  build_by_default: false,
)
executable('wide-cpu', 'cpu.cpp',
  cpp_args: native_args,
  dependencies: [parallel_dep, peers_openmp, tbb, cxx.find_library('atomic')],
  link_with: [peers_common, peers_ours, wide_calls, wide_loop],
  override_options: 'optimization=3',
  build_by_default: false,
)
