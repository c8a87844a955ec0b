if not get_option('examples').allowed()
  subdir_done()
endif

check_examples = find_program('check_examples.py')
example_folder = meson.project_build_root() / 'examples'
example_programs = []
foreach name, program : examples
  example_programs += program
endforeach

test('examples', check_examples, args: [example_folder, 'serial', 'multi_core'], depends: example_programs, env: waiting, timeout: 300)
test('examples-gpu', check_examples, args: [example_folder, 'cuda'], depends: example_programs, suite: 'gpu', timeout: 600)
