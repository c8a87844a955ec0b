# `meson test` runs all but the large suite. The suites are:
#   gpu      what needs a GPU, and counts as skipped without one
#   threads  what is worth running under ThreadSanitizer
#   large    ranges past 2^32 elements: meson test --setup large --suite large
cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Teams are often larger than the machine here, and their threads must not spin.
waiting = {'OMP_WAIT_POLICY': 'passive'}
add_test_setup('default', exclude_suites: 'large', is_default: true)
add_test_setup('large')

subdir('support')

# name: [whether threads share the work, whether host arrays stream through the GPU]
families = {
}

foreach name, properties : families
  program = executable('test-' + name, name + '.c', dependencies: harness_dep, override_options: test_options)
  test(name, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'}, suite: properties[0] ? 'threads' : [], timeout: 300)
  test(name + '-gpu', program, env: waiting + {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
  if properties[1]
    test(name + '-streamed', program,
      env: {'PAR_TEST_TARGETS': 'cuda/host,cuda/pinned', 'PAR_DEVICE_MEMORY': '4MiB'},
      suite: 'gpu',
      timeout: 600,
    )
  endif
endforeach

foreach folder : ['differential', 'jit', 'fuzz', 'cxx', 'misuse', 'guest', 'examples']
  if import('fs').is_file(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
