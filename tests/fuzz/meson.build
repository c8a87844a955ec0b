# libFuzzer targets, which Clang builds whatever builds the rest. CI runs each briefly from its seeds, which include
# every input that ever found a fault. For a long run, from the build folder:
#   tests/fuzz/fuzz-rewriter -max_total_time=600 "$(mktemp -d)" ../tests/fuzz/seeds/rewriter
clang = find_program('clang', required: false)
if not clang.found() or meson.is_cross_build() or get_option('b_sanitize') != 'none'
  subdir_done()
endif
runtime = run_command(clang, '-print-runtime-dir', check: false).stdout().strip()
if not import('fs').is_file(runtime / 'libclang_rt.fuzzer-@0@.a'.format(host_machine.cpu_family()))
  subdir_done()
endif

root = meson.project_source_root()
text = files(root / 'core/arena.c', root / 'core/text.c')
targets = {
  'entry': [text, files(root / 'backend_cuda/jit/entry.c')],
  'ppm': files(root / 'examples/ppm.c'),
  'settings': files(root / 'core/settings.c'),
}
if have_cuda
  targets += {'rewriter': [text, files(root / 'core/registry.c'), translator_sources]}
endif

foreach name, sources : targets
  program = custom_target('fuzz-' + name,
    input: [name + '.c', sources],
    output: 'fuzz-' + name,
    command: [clang, '-O1', '-g', '-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all', '-D_GNU_SOURCE',
              '-I' + root, '-I' + root / 'include', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: true,
  )
  test('fuzz-' + name, find_program('briefly.sh'),
    args: [program, meson.current_source_dir() / 'seeds' / name],
    suite: 'fuzz',
    timeout: 300,
  )
endforeach
