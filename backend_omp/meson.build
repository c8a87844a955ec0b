openmp = dependency('openmp', language: 'c', required: get_option('openmp'))
if not openmp.found()
  library_sources += files('absent.c')
  subdir_done()
endif

library_dependencies += openmp
archive_link_args += '-fopenmp'
library_sources += files(
  'backend.c',
  'chain.c',
  'estimate.c',
  'fork.c',
  'kept_team.c',
  'quota.c',
  'sharing.c',
  'short_maps.c',
  'sort/merge.c',
  'sort/set.c',
  'sort/sort.c',
  'sort/sort_blocks.c',
  'sort/sort_merge.c',
  'sort/sort_radix.c',
  'sort/sort_sample.c',
  'team.c',
)
