par_info = executable('par-info', 'par-info.c',
  c_args: have_cuda ? '-DPAR_INFO_CUDA' : [],
  dependencies: internals_dep,
  install: true,
)
