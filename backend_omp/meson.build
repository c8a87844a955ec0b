openmp = dependency('openmp', language: 'c', required: get_option('openmp'))
library_dependencies += openmp
