openmp = dependency('openmp', language: 'c', required: get_option('openmp'))
if not openmp.found()
  library_sources += files('absent.c')
  subdir_done()
endif

library_dependencies += openmp
library_sources += files(
  'backend.c',
  'crew.c',
  'merge.c',
  'quota.c',
  'set.c',
  'sort.c',
  'sort_merge.c',
  'sort_radix.c',
  'team.c',
)
