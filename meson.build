project('parallel', 'c',
  version: '0.2.0',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

cc = meson.get_compiler('c')
public_includes = include_directories('include')
private_includes = include_directories('.', 'include')
libm = cc.find_library('m', required: false)

# Each folder adds to these.
library_sources = []
library_dependencies = [libm, dependency('threads'), cc.find_library('dl', required: false)]
library_args = ['-D_GNU_SOURCE', '-Wconversion', '-Wshadow', '-ffp-contract=off', '-fno-math-errno']
library_args += cc.get_supported_arguments('-mprfchw') # or x86's prefetches for writing would only read
library_parts = []
archive_link_args = ['-pthread', '-ldl'] # what a program needs beside libparallel.a and libm

subdir('core')
subdir('dispatch')
subdir('algorithms')
subdir('backend_serial')
subdir('backend_omp')
cpu_sources = library_sources
cpu_dependencies = library_dependencies
subdir('backend_cuda')

# Otherwise GCC clears each small struct with `rep stos`, whose start takes a small call a tenth of its time.
clear_inline = cc.get_supported_arguments('-mmemset-strategy=libcall:-1:noalign')

# Tests of the insides link this; everyone else gets the shared library.
internals = static_library('parallel-internals', library_sources,
  c_args: library_args + clear_inline,
  dependencies: library_dependencies,
  include_directories: private_includes,
  link_whole: library_parts,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internals_dep = declare_dependency(
  compile_args: '-D_GNU_SOURCE',
  dependencies: library_dependencies,
  include_directories: private_includes,
  link_with: internals,
)

# Never unloaded: OpenMP's threads and CUDA's exit handlers outlive a dlclose.
exports = meson.current_source_dir() / 'core' / 'exports.map'
libparallel = library('parallel',
  dependencies: library_dependencies,
  link_whole: internals,
  link_args: ['-Wl,--version-script=' + exports, '-Wl,-z,nodelete'],
  link_depends: exports,
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
parallel_dep = declare_dependency(link_with: libparallel, include_directories: public_includes, dependencies: libm)
meson.override_dependency('parallel', parallel_dep)

subdir('mpi')
subdir('packaging')

if not meson.is_subproject()
  subdir('tools')
  foreach folder, option : {'examples': 'examples', 'bench': 'benchmarks', 'tests': 'tests'}
    if get_option(option).allowed()
      subdir(folder)
    endif
  endforeach
endif
