nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if have_cuda and meson.is_cross_build() and get_option('cuda').auto()
  have_cuda = false
  warning('Building without the CUDA backend: this is a cross build, and nvcc compiles for the build machine;',
          'name an nvcc for the target in the cross file, and pass -Dcuda=enabled')
endif
if have_cuda
  toolkit = run_command(find_program('find_toolkit.py'), nvcc.full_path(), check: false)
  have_cuda = toolkit.returncode() == 0
  if not have_cuda and get_option('cuda').enabled()
    error(toolkit.stderr().strip())
  elif not have_cuda
    warning('Building without the CUDA backend:', toolkit.stderr().strip())
  endif
endif
if not have_cuda
  library_sources += files('absent.c')
  subdir_done()
endif

toolkit = toolkit.stdout().split('\n')
cuda_headers = declare_dependency(compile_args: ['-isystem', toolkit[0]])
cuda_libraries = toolkit[1]
cuda_version = toolkit[2]

gpu_architectures = get_option('gpu_architectures')
if gpu_architectures == ['auto']
  gpu_architectures = []
  foreach architecture : ['70', '75', '80', '90', '100', '120']
    gpu_architectures += architecture in toolkit[3].split() ? [architecture] : []
  endforeach
endif
oldest_gpu = 1000
foreach architecture : gpu_architectures
  number = architecture.strip('af').to_int()
  oldest_gpu = number < oldest_gpu ? number : oldest_gpu
endforeach

cuda_runtime = [cc.find_library('cudart_static', dirs: cuda_libraries), cc.find_library('rt', required: false)]
library_dependencies += [cuda_headers, cuda_runtime, cc.find_library('stdc++')]
archive_link_args += ['-L' + cuda_libraries, '-lcudart_static', '-lrt', '-lstdc++']
configure_file(output: 'build_facts.h', configuration: {
  'PAR_BUILD_TOOLKIT': '"@0@"'.format(cuda_libraries),
  'PAR_OLDEST_GPU': oldest_gpu,
})

# The kernels, which both nvcc and NVRTC read.
kernel_headers = files(
  'kernels/base.cuh',
  'kernels/call.cuh',
  'kernels/count_bytes.cuh',
  'kernels/count_lines.cuh',
  'kernels/expr.cuh',
  'kernels/fold_along.cuh',
  'kernels/grid.cuh',
  'kernels/held.cuh',
  'kernels/jobs.h',
  'kernels/layouts.cuh',
  'kernels/leaves.cuh',
  'kernels/line_tile.cuh',
  'kernels/lines.h',
  'kernels/lookback.cuh',
  'kernels/map.cuh',
  'kernels/map_patches.cuh',
  'kernels/map_tiles.cuh',
  'kernels/map_turned.cuh',
  'kernels/merge.cuh',
  'kernels/merge_path.cuh',
  'kernels/merge_plan.h',
  'kernels/move.cuh',
  'kernels/network.cuh',
  'kernels/number.cuh',
  'kernels/parts.cuh',
  'kernels/reduce.cuh',
  'kernels/reduce_grid.cuh',
  'kernels/scan.cuh',
  'kernels/scan_along.cuh',
  'kernels/scatter.cuh',
  'kernels/scatter_cells.cuh',
  'kernels/scatter_plan.h',
  'kernels/search.cuh',
  'kernels/segment.cuh',
  'kernels/segmented_reduce.cuh',
  'kernels/select.cuh',
  'kernels/set.cuh',
  'kernels/sift.cuh',
  'kernels/sort.cuh',
  'kernels/sort_lines.cuh',
  'kernels/stores.cuh',
  'kernels/tuning.h',
  'kernels/warp.cuh',
  'kernels/window.cuh',
)

library_sources += files(
  'backend.c',
  'fold_along.c',
  'grids/patches.c',
  'grids/pieces.c',
  'grids/survey.c',
  'grids/tiles.c',
  'grids/turned.c',
  'jit/hazard.c',
  'jit/snapshot.c',
  'map.c',
  'merge.c',
  'move.c',
  'reduce.c',
  'runtime/context.c',
  'runtime/driver.c',
  'runtime/errors.c',
  'runtime/graph.c',
  'runtime/lane.c',
  'runtime/lattice.c',
  'runtime/launch.c',
  'runtime/memory.c',
  'runtime/postponed.c',
  'runtime/queue.c',
  'runtime/spell.c',
  'runtime/spell_grid.c',
  'scan.c',
  'scan_along.c',
  'scatter.c',
  'search.c',
  'segmented_reduce.c',
  'select.c',
  'set.c',
  'sift.c',
  'sort.c',
  'sort_counting.c',
  'sort_radix.c',
  'tiling.c',
)

# Meson's own CUDA support cannot link the runtime statically, and tracks no headers.
nvcc_args = ['-std=c++20', '-O2', '--fmad=false', '--threads=0', '-Xcompiler=-fPIC,-fvisibility=hidden']
nvcc_compression = cuda_version.version_compare('>=12.8') ? '--compress-mode=size' : '-Xfatbin=-compress-all'
nvcc_args += [nvcc_compression, '-Wno-deprecated-gpu-targets']
nvcc_args += get_option('werror') ? ['--Werror=all-warnings'] : []
foreach architecture : gpu_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(gpu_architectures[-1])

foreach name : ['precompiled', 'radix', 'radix_survey']
  library_sources += custom_target(name,
    input: name + '.cu',
    output: name + '.o',
    depfile: name + '.d',
    command: [nvcc, nvcc_args, '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach

subdir('jit')
