nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
if not have_cuda
  library_sources += files('absent.c')
  subdir_done()
endif

fs = import('fs')
cuda_root = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_root / 'include'])
library_dependencies += [
  cuda_headers,
  cc.find_library('cudart_static', dirs: [cuda_root / 'lib64', cuda_root / 'lib']),
  cc.find_library('rt', required: false),
  cc.find_library('stdc++'),
]

# The kernels, which both nvcc and NVRTC read.
kernel_headers = files(
  'kernels/base.cuh',
  'kernels/call.cuh',
  'kernels/expr.cuh',
  'kernels/held.cuh',
  'kernels/histogram.cuh',
  'kernels/jobs.h',
  'kernels/leaves.cuh',
  'kernels/lookback.cuh',
  'kernels/map.cuh',
  'kernels/merge.cuh',
  'kernels/merge_path.cuh',
  'kernels/merge_plan.h',
  'kernels/move.cuh',
  'kernels/number.cuh',
  'kernels/reduce.cuh',
  'kernels/scan.cuh',
  'kernels/search.cuh',
  'kernels/select.cuh',
  'kernels/set.cuh',
  'kernels/sort.cuh',
  'kernels/stencil.cuh',
  'kernels/tuning.h',
  'kernels/warp.cuh',
)

library_sources += files(
  'backend.c',
  'context.c',
  'driver.c',
  'histogram.c',
  'lane.c',
  'launch.c',
  'map.c',
  'memory.c',
  'merge.c',
  'queue.c',
  'reduce.c',
  'scan.c',
  'search.c',
  'select.c',
  'set.c',
  'sort.c',
  'spell.c',
  'stencil.c',
  'text.c',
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
