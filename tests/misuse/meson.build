program = executable('test-mistakes', 'mistakes.c', dependencies: harness_dep, override_options: test_options)
test('mistakes', program, env: {'PAR_TEST_TARGETS': 'cpu'})
test('mistakes-gpu', program, env: {'PAR_TEST_TARGETS': 'gpu'}, suite: 'gpu')

header_path = '-I' + meson.project_source_root() / 'include'
c_command = [cc.cmd_array(), '-xc', '-std=c11']
cases = {'c': [files('refused.c.in'), c_command], 'only-c': [files('refused_in_c.c.in'), c_command]}
if add_languages('cpp', required: false, native: false)
  cxx_command = [meson.get_compiler('cpp').cmd_array(), '-xc++', '-std=c++17']
  cases += {'c-as-cxx': [files('refused.c.in'), cxx_command], 'cxx': [files('refused.cpp.in'), cxx_command]}
endif
foreach name, arguments : cases
  test('refused-' + name, find_program('refuses.sh'), args: [arguments, header_path], suite: 'misuse', timeout: 300)
endforeach
