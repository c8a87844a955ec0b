mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if not mpi.found()
  subdir_done()
endif

mpi_sources = files('network.c')
libparallel_mpi = shared_library('parallel-mpi', mpi_sources,
  c_args: library_args,
  dependencies: [parallel_dep, mpi],
  include_directories: private_includes,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
parallel_mpi_dep = declare_dependency(link_with: libparallel_mpi, dependencies: [parallel_dep, mpi])
meson.override_dependency('parallel-mpi', parallel_mpi_dep)
