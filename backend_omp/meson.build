openmp = dependency('openmp', language: 'c', required: get_option('openmp'))
if not openmp.found()
  subdir_done()
endif

library_dependencies += openmp
library_sources += files(
  'quota.c',
  'team.c',
)
