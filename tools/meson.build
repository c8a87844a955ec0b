par_info = executable('par-info', 'par-info.c',
  c_args: have_cuda and import('fs').is_file('../backend_cuda/driver.c') ? '-DPAR_INFO_CUDA' : [],
  dependencies: internals_dep,
  install: true,
)
