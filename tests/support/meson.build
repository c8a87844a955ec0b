test_includes = include_directories('..')
# The plain loops must round as the library does. The many macro calls compile much sooner at -O1.
test_args = ['-D_GNU_SOURCE', '-ffp-contract=off']
test_options = ['optimization=' + (get_option('optimization') == '0' or get_option('b_sanitize') != 'none' ? '0' : '1')]

support = static_library('test-support',
  'arrays.c', 'check.c', 'functors.c', 'grid.c', 'numbers.c', 'random.c', 'sequence.c', 'target.c',
  c_args: test_args,
  dependencies: parallel_dep,
  include_directories: test_includes,
)
support_dep = declare_dependency(
  compile_args: test_args,
  dependencies: [parallel_dep, dependency('threads'), cc.find_library('dl', required: false)],
  include_directories: test_includes,
  link_with: support,
)

# It brings `main`; see harness.h.
harness = static_library('test-harness', 'harness.c', dependencies: [support_dep, cmocka])
harness_dep = declare_dependency(dependencies: [support_dep, cmocka], link_with: harness)
