# Dispatch's staging and streaming, which otherwise run only with a GPU. The test programs are linked again, to a library
# in which plain C stands in for the CUDA backend. They show nothing about that backend, whatever their targets are called.
stand_in = shared_library('parallel-staging', 'primitives.c', 'transfers.c',
  objects: internals.extract_objects(cpu_sources),
  c_args: test_args,
  dependencies: cpu_dependencies,
  include_directories: [private_includes, test_includes],
  link_args: '-Wl,--version-script=' + exports,
  link_whole: library_parts,
)

staged = waiting + {'PAR_TEST_TARGETS': 'cuda/host,cuda/pinned,serial/device', 'PAR_TEST_STEP': '2'}
foreach name : streamed + ['functors', 'overlap', 'permute', 'differential']
  program = executable('staging-' + name,
    objects: programs[name].extract_all_objects(recursive: false),
    link_with: stand_in,
    dependencies: name == 'differential' ? trials_dep : family_deps,
  )
  if name not in streamed
    test('staging-' + name, program, args: name == 'differential' ? '828' : [], env: staged, timeout: 300)
  endif
  if name in streamed + ['differential']
    test('staging-' + name + '-chunks', program, args: name == 'differential' ? '414' : [],
      env: staged + {'PAR_DEVICE_MEMORY': '1M'}, timeout: 300)
  endif
  if name == 'differential'
    test('staging-recorded', program, args: '414', env: waiting + recorded + {'PAR_TEST_TARGETS': 'cuda/device'}, timeout: 300)
  endif
endforeach
