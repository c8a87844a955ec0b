mpirun = find_program('mpirun', required: false)
if not mpirun.found() or 'sample_sort' not in get_variable('examples', {})
  subdir_done()
endif

foreach backend : ['serial', 'multi_core', 'cuda']
  test('mpi ' + backend, find_program('ranks.sh'),
    args: [mpirun.full_path(), examples['sample_sort'], backend, par_info],
    suite: backend == 'cuda' ? ['mpi', 'gpu'] : 'mpi',
    timeout: 120,
  )
endforeach
