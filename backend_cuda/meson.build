nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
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

cuda_folders = toolkit.stdout().split('\n')
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_folders[0]])
cuda_libraries = cuda_folders[1]
cuda_runtime = [cc.find_library('cudart_static', dirs: cuda_libraries), cc.find_library('rt', required: false)]
library_dependencies += [cuda_headers, cuda_runtime, cc.find_library('stdc++')]

# The kernels, which both nvcc and NVRTC read.
kernel_headers = files(
  'kernels/base.cuh',
  'kernels/call.cuh',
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
  'tiling.c',
)

# Meson's own CUDA support cannot link the runtime statically, and tracks no headers.
nvcc_args = ['-std=c++20', '-O2', '--fmad=false', '--compress-mode=size', '-Xcompiler=-fPIC,-fvisibility=hidden']
nvcc_args += get_option('werror') ? ['--Werror=all-warnings'] : []
gpu_architectures = get_option('gpu_architectures')
foreach architecture : gpu_architectures
  nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(architecture)
endforeach
nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(gpu_architectures[-1])

foreach name : ['precompiled', 'radix']
  library_sources += custom_target(name,
    input: name + '.cu',
    output: name + '.o',
    depfile: name + '.d',
    command: [nvcc, nvcc_args, '-I', meson.project_source_root(), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  )
endforeach

subdir('jit')
