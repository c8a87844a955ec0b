nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
have_cuda = nvcc.found()
library_sources += files('absent.c')
if not have_cuda
  subdir_done()
endif

fs = import('fs')
cuda_root = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_root / 'include'])
library_dependencies += cuda_headers

# The kernels, which both nvcc and NVRTC read.
kernel_headers = files()

library_sources += files('text.c')
subdir('jit')
