# Programs built with a released header run on today's library. Each folder here is a copy of a release's include/,
# and is never edited.
released = include_directories('0.1.0')
todays_library = declare_dependency(link_with: libparallel, dependencies: libm)

foreach language : ['c', 'cpp']
  if add_languages(language, required: false, native: false)
    name = 'released-' + language
    program = executable('test-' + name, 'program.' + language, dependencies: todays_library, include_directories: released)
    foreach backend : ['serial', 'multi_core', 'cuda']
      test(name + '-' + backend, program, args: backend, env: waiting, suite: backend == 'cuda' ? 'gpu' : [], timeout: 300)
    endforeach
  endif
endforeach

# The library keeps such programs from their contracted loops too.
program = executable('test-released-contraction', '../header/contraction.c',
  dependencies: harness_dep, include_directories: released, override_options: 'optimization=2')
test('released-contraction', program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'})

test('later-header', executable('test-later-header', 'later.c', dependencies: harness_dep))
