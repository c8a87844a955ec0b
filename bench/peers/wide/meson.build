wide_calls = static_library('wide-calls', 'calls.c', 'waves.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)

if tbb.found() and cxx.has_argument(march) and cxx.has_header('ips4o.hpp', args: '-fopenmp')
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
endif

if have_cuda
  wide_objects = []
  foreach name : ['gpu', 'gpu_sorts']
    wide_objects += custom_target('wide_' + name + '.o',
      input: name + '.cu',
      output: name + '.o',
      depfile: name + '.d',
      command: compile_peer,
    )
  endforeach
  executable('wide-gpu', wide_objects,
    dependencies: gpu_dependencies,
    link_with: [peers_common, peers_ours, wide_calls],
    link_language: 'cpp',
    build_by_default: false,
  )
endif
