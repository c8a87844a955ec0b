# Meson's own search knows Open MPI alone, and Debian calls whichever MPI is its default mpi-c.
mpi = dependency('mpi-c', 'mpich', 'mpi', required: get_option('mpi'), include_type: 'system')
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

install_headers('../include/parallel_mpi.h')

# MPI's own flags are left to mpicc, since its pkg-config file has another name on each system.
import('pkgconfig').generate(
  name: 'parallel-mpi',
  description: 'libparallel\'s algorithms across MPI ranks; compile with mpicc',
  libraries: ['-L${libdir}', '-lparallel-mpi'],
  requires: 'parallel = ' + meson.project_version(),
)

foreach source, name : {
  'parallel-mpi-config.cmake.in': 'parallel-mpi-config.cmake',
  '../packaging/parallel-config-version.cmake.in': 'parallel-mpi-config-version.cmake',
}
  configure_file(
    input: source,
    output: name,
    configuration: {'version': meson.project_version(), 'major': meson.project_version().split('.')[0]},
    install_dir: get_option('libdir') / 'cmake' / 'parallel-mpi',
  )
endforeach
