mpirun = find_program('mpirun', required: false)
if not mpi.found() or not mpirun.found()
  subdir_done()
endif

launch = find_program('launch.sh')
test_mpi = executable('test-mpi', 'faults.c', 'group.c', 'parts.c', 'trials.c',
  dependencies: [trials_dep, parallel_mpi_dep],
  override_options: test_options,
)
# The same on the stand-in for the GPU, and as if MPI could count only to 1000.
staging_mpi = executable('staging-mpi', mpi_sources,
  objects: test_mpi.extract_all_objects(recursive: false),
  c_args: '-DPAR_MPI_MOST=1000',
  dependencies: [trials_dep, mpi],
  include_directories: private_includes,
  link_with: stand_in,
)

foreach name, run : {
  'mpi': ['5', test_mpi, [], {'PAR_TEST_TARGETS': 'cpu'}],
  'mpi-gpu': ['4', test_mpi, ['gpu'], {'PAR_TEST_TARGETS': 'gpu', 'PAR_TEST_SPLITS': '0', 'PAR_TEST_FORMS': '1'}],
  'mpi-staging': ['3', staging_mpi, [], {'PAR_TEST_TARGETS': 'gpu', 'PAR_TEST_SPLITS': '0', 'PAR_DEVICE_MEMORY': '4M'}],
}
  test(name, launch, args: [mpirun.full_path(), run[0], run[1]], suite: ['mpi'] + run[2], env: run[3], timeout: 300)
endforeach

test('mpi-large', launch, args: [mpirun.full_path(), '2', test_mpi], suite: 'large', is_parallel: false, timeout: 1800,
  env: {'PAR_TEST_TARGETS': 'multi_core', 'PAR_TEST_SPLITS': '0', 'PAR_TEST_FILTER': 'large', 'PAR_TEST_LARGE': '1'},
)

if get_option('examples').allowed()
  test('mpi-examples', find_program('examples.sh'),
    args: [mpirun.full_path(), meson.project_build_root() / 'examples'],
    depends: [examples['heat'], examples['heat_mpi'], examples['sample_sort']],
    suite: ['mpi', 'slow'],
    timeout: 120,
  )
endif
