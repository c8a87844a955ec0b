# What depends on how the user's compiler treats the header. .ci/steps/compilers repeats these with other compilers.
optimised = 'optimization=2'
sanitised = get_option('b_sanitize') != 'none'

builds = {'': []}
if not meson.is_cross_build() and not sanitised and cc.has_argument('-march=native')
  builds += {'-native': ['-march=native']}
endif
foreach suffix, flags : builds
  program = executable('test-contraction' + suffix, 'contraction.c',
    c_args: flags, dependencies: harness_dep, override_options: optimised)
  foreach isa : ['baseline', 'avx2', 'avx512']
    test('contraction' + suffix + '-' + isa, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu', 'PAR_ISA': isa})
  endforeach
  if suffix == ''
    test('contraction-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)
  endif
endforeach

test('effects', executable('test-effects', 'effects.c', dependencies: harness_dep, override_options: optimised))

foreach name : ['folds', 'vector_math']
  program = executable('test-' + name, name + '.c',
    dependencies: [harness_dep, cc.find_library('dl', required: false)], override_options: optimised)
  foreach isa : ['baseline', 'avx2', 'avx512']
    test(name + '-' + isa, program, env: waiting + {'PAR_TEST_TARGETS': 'cpu', 'PAR_ISA': isa})
  endforeach
endforeach

folding = ['-fuse-ld=gold', '-Wl,--icf=all']
program = executable('test-header-functions', 'functions.c',
  c_args: '-ffunction-sections',
  link_args: not sanitised and cc.has_multi_link_arguments(folding) ? folding : [],
  dependencies: harness_dep,
  override_options: test_options,
)
test('header-functions', program, env: waiting + {'PAR_TEST_TARGETS': 'cpu'})
test('header-functions-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu', timeout: 600)

commands = {'c': [cc.cmd_array(), '-xc', '-std=c11']}
if add_languages('cpp', required: false, native: false)
  commands += {'cxx': [meson.get_compiler('cpp').cmd_array(), '-xc++', '-std=c++17']}
endif
foreach language, command : commands
  test('names-' + language, find_program('check_names.py'),
    args: [meson.project_source_root() / 'include', files('every_macro.c.in'), command], suite: 'misuse', timeout: 300)
endforeach
