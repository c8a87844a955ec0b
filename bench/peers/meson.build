# No program here is built by default: ninja bench/peers/NAME, with a name from ../README.md.
if not add_languages('cpp', native: false, required: false)
  subdir_done()
endif
cxx = meson.get_compiler('cpp')
peers_openmp = dependency('openmp', language: 'cpp', required: false)
if not peers_openmp.found()
  subdir_done()
endif

# The library's side gets -O2 and nothing more. It is shared, so that compare.py can swap it along with the library.
peers_ours = shared_library('peers-ours', 'ours.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)

# A failed job's exception passes through measure.c.
peers_common = static_library('peers-common', 'host.cpp', 'suite.cpp', measure_source,
  c_args: '-fexceptions',
  dependencies: parallel_dep,
  cpp_args: '-fopenmp',
  override_options: 'optimization=2',
  build_by_default: false,
)

foreach name : ['functors', 'capped']
  executable(name, name + '.cpp',
    dependencies: [parallel_dep, peers_openmp],
    link_with: [peers_common, peers_ours],
    override_options: 'optimization=2',
    build_by_default: false,
  )
endforeach

grid_calls = []
foreach type : ['float', 'double', 'uint8_t']
  grid_calls += static_library('grid-calls-' + type, 'grid_calls.c',
    c_args: '-DELEMENT=' + type,
    dependencies: parallel_dep,
    override_options: 'optimization=2',
    build_by_default: false,
  )
endforeach

group_calls = static_library('group-calls', 'group_calls.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)

segment_calls = static_library('segment-calls', 'segment_calls.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)

zip_calls = static_library('zip-calls', 'zip_calls.c',
  dependencies: parallel_dep,
  override_options: 'optimization=2',
  build_by_default: false,
)

march = '-march=' + get_option('peers_march')
native_args = [march, '-ffp-contract=fast', '-DPEERS_MARCH="@0@"'.format(get_option('peers_march'))]
if cxx.has_argument(march)
  replay_calls = static_library('replay-calls', 'replay_calls.c',
    dependencies: parallel_dep,
    override_options: 'optimization=2',
    build_by_default: false,
  )
  executable('replays', 'replays.cpp',
    cpp_args: native_args,
    dependencies: [parallel_dep, peers_openmp],
    link_with: [peers_common, peers_ours, replay_calls],
    override_options: 'optimization=3',
    build_by_default: false,
  )
  executable('segments-cpu', 'segments_cpu.cpp',
    cpp_args: native_args,
    dependencies: [parallel_dep, peers_openmp],
    link_with: [peers_common, peers_ours, segment_calls],
    override_options: 'optimization=3',
    build_by_default: false,
  )
  executable('grids-cpu', 'grids_cpu.cpp',
    cpp_args: native_args,
    dependencies: [parallel_dep, peers_openmp],
    link_with: [peers_common, peers_ours, grid_calls],
    override_options: 'optimization=3',
    build_by_default: false,
  )
  foreach name, calls : {'groups': group_calls, 'zips': zip_calls}
    executable(name + '-cpu', name + '_cpu.cpp',
      cpp_args: native_args,
      dependencies: [parallel_dep, peers_openmp],
      link_with: [peers_common, calls],
      override_options: 'optimization=3',
      build_by_default: false,
    )
  endforeach
endif

tbb = dependency('tbb', required: false, include_type: 'system')
vqsort = [dependency('libhwy-contrib', required: false), dependency('libhwy', required: false)]
if tbb.found() and cxx.has_argument(march) and cxx.has_header('parallel/algorithm')
  loops = static_library('peers-loops', 'loops.c',
    c_args: [march, '-ffp-contract=off'],
    dependencies: parallel_dep,
    override_options: 'optimization=3',
    build_by_default: false,
  )
  executable('peers-cpu', 'cpu.cpp', 'allocations.c',
    cpp_args: native_args + (vqsort[0].found() ? ['-DHAVE_VQSORT'] : []),
    dependencies: [parallel_dep, peers_openmp, tbb, vqsort],
    link_with: [peers_common, peers_ours, loops],
    override_options: 'optimization=3',
    build_by_default: false,
  )
endif

if have_cuda
  # With its PTX, Hopper's code serves the later GPUs too.
  architecture = get_option('gpu_architectures') == ['auto'] ? '90' : gpu_architectures[-1]
  compile_peer = [
    nvcc, '-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@', '-std=c++17', '-O3', '-DNDEBUG',
    '-arch=sm_' + architecture, '--extended-lambda', nvcc_compression,
    '-Xcompiler=-fopenmp,-fPIC', '-I' + meson.project_source_root() / 'include',
  ]
  objects = {}
  foreach name : ['gpu', 'gpu_memory', 'gpu_sort', 'grids_gpu', 'grids_sort', 'groups_gpu', 'segments_gpu', 'zips_gpu']
    object = custom_target(name + '.o',
      input: name + '.cu',
      output: name + '.o',
      depfile: name + '.d',
      command: compile_peer,
    )
    objects += {name: object}
  endforeach
  gpu_dependencies = [parallel_dep, peers_openmp, cuda_headers, cuda_runtime, dependency('threads'), cxx.find_library('dl')]
  executable('peers-gpu', 'gpu_host.cpp', objects['gpu'], objects['gpu_memory'], objects['gpu_sort'],
    dependencies: gpu_dependencies,
    link_with: [peers_common, peers_ours],
    build_by_default: false,
  )
  foreach name, calls : {'groups': group_calls, 'zips': zip_calls}
    executable(name + '-gpu', objects[name + '_gpu'],
      dependencies: gpu_dependencies,
      link_with: [peers_common, calls],
      link_language: 'cpp',
      build_by_default: false,
    )
  endforeach
  executable('segments-gpu', objects['segments_gpu'],
    dependencies: gpu_dependencies,
    link_with: [peers_common, peers_ours, segment_calls],
    link_language: 'cpp',
    build_by_default: false,
  )
  executable('grids-gpu', objects['grids_gpu'], objects['grids_sort'],
    dependencies: gpu_dependencies,
    link_with: [peers_common, peers_ours, grid_calls],
    link_language: 'cpp',
    build_by_default: false,
  )
endif

subdir('wide')
