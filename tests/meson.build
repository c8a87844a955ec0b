# `meson test` runs all but the large suite. The suites are:
#   gpu      what needs a GPU, and counts as skipped without one
#   threads  what is worth running under ThreadSanitizer
#   slow     what CI runs once, and not again under the sanitizers
#   large    ranges past 2^32 elements: meson test --setup large --suite large
cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Teams are often larger than the machine here, and their threads must not spin.
waiting = {'OMP_WAIT_POLICY': 'passive'}
small_chunks = {'PAR_TEST_TARGETS': 'cuda/host,cuda/pinned', 'PAR_DEVICE_MEMORY': '1M'}
add_test_setup('default', exclude_suites: 'large', is_default: true)
add_test_setup('large')

subdir('support')
subdir('trials')

# `threaded` programs are worth running under ThreadSanitizer. `streamed` ones run again on host arrays with so little
# room on the GPU that they cross many chunks; run-standalone has the same list.
streamed = ['elementwise', 'views', 'stencil', 'reduce', 'histogram', 'search', 'scan', 'select', 'shapes', 'around', 'along']
streamed += ['scatter_reduce', 'top_k', 'zips', 'gather', 'complex', 'halves', 'sort', 'merge', 'set', 'keyed', 'segmented']
threaded = streamed + ['functors', 'permute', 'recordings']
family_deps = [trials_dep, harness_dep]
programs = {}

foreach path : [
  'algorithms/along',
  'algorithms/around',
  'algorithms/elementwise',
  'algorithms/histogram',
  'algorithms/keyed',
  'algorithms/merge',
  'algorithms/permute',
  'algorithms/recipes',
  'algorithms/reduce',
  'algorithms/scan',
  'algorithms/scatter_reduce',
  'algorithms/search',
  'algorithms/segment',
  'algorithms/segmented',
  'algorithms/select',
  'algorithms/set',
  'algorithms/sort',
  'algorithms/stencil',
  'algorithms/top_k',
  'api/complex',
  'api/empty',
  'api/errors',
  'api/functors',
  'api/gather',
  'api/growth',
  'api/halves',
  'api/limits',
  'api/mixed_parts',
  'api/operators',
  'api/overlap',
  'api/recordings',
  'api/shapes',
  'api/structs',
  'api/traps',
  'api/views',
  'api/zips',
  'backends/backends',
  'backends/precompiled',
]
  name = path.split('/')[1]
  program = executable('test-' + name, path + '.c', dependencies: family_deps, override_options: test_options)
  programs += {name: program}
  if name != 'precompiled'
    test(name, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: name in threaded ? 'threads' : [], timeout: 300)
  endif
  test(name + '-gpu', program, env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
  if name in streamed
    test(name + '-streamed', program, env: small_chunks, suite: 'gpu', timeout: 600)
  endif
endforeach

test('settings', executable('test-settings', 'api/settings.c', c_args: test_args, dependencies: [parallel_dep, cmocka]))

differential = executable('test-differential', 'algorithms/differential.c', dependencies: trials_dep)
programs += {'differential': differential}
test('differential', differential, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, timeout: 300)
test('differential-gpu', differential, args: '828', env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
test('differential-streamed', differential, args: '828', env: small_chunks, suite: 'gpu', timeout: 600)
recorded = {'PAR_TEST_RECORDED': '1'}
test('differential-recorded', differential, args: '828', env: waiting + recorded + {'PAR_TEST_TARGETS': 'cpu'}, timeout: 300)
test('differential-recorded-gpu', differential, args: '828', env: recorded + {'PAR_TEST_TARGETS': 'cuda/device'},
  suite: 'gpu', timeout: 600)

large = executable('test-large', 'algorithms/large.c', dependencies: harness_dep, override_options: test_options)
foreach name, settings : {
  'large': {'PAR_TEST_TARGETS': 'cpu'},
  'large-gpu': {'PAR_TEST_TARGETS': 'cuda/device'},
  'large-streamed': {'PAR_TEST_TARGETS': 'cuda/host', 'PAR_DEVICE_MEMORY': '256M'},
}
  test(name, large, env: settings, suite: 'large', is_parallel: false, timeout: 1800)
endforeach

foreach name : ['cpu_paths', 'cpu_grids', 'sort_paths']
  program = executable('test-' + name, 'backends' / name + '.c', dependencies: family_deps, override_options: test_options)
  foreach isa : ['baseline', 'avx2', 'avx512']
    test(name + '-' + isa, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu', 'PAR_ISA': isa},
      suite: isa == 'avx2' ? [] : 'slow', timeout: 300)
  endforeach
endforeach

foreach name : ['grid_paths', 'line_paths', 'merge_path']
  program = executable('test-' + name, 'backends' / name + '.c', dependencies: harness_dep, override_options: test_options)
  test(name + '-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
endforeach

foreach folder : ['staging', 'jit', 'fuzz', 'cxx', 'header', 'released', 'misuse', 'guest', 'fastest', 'examples', 'bench', 'mpi']
  if import('fs').is_file(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
