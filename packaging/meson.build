version_numbers = meson.project_version().split('.')
header_text = import('fs').read('../include/parallel.h')
foreach name, value : {
  'MAJOR': version_numbers[0],
  'MINOR': version_numbers[1],
  'PATCH': version_numbers[2],
  'STRING': '"@0@"'.format(meson.project_version()),
}
  definition = '#define PAR_VERSION_@0@ @1@\n'.format(name, value)
  assert(header_text.contains(definition), 'to match the project\'s version, parallel.h needs ' + definition)
endforeach

install_headers('../include/parallel.h')
install_subdir('../include/parallel', install_dir: get_option('includedir'))

par_embed = find_program(configure_file(
  input: '../tools/par-embed.py',
  output: 'par-embed',
  copy: true,
  install_dir: get_option('bindir'),
))
meson.override_find_program('par-embed', par_embed)

install_data('../NOTICES.md', install_dir: get_option('datadir') / 'doc' / 'parallel')

only_static = get_option('default_library') == 'static'
import('pkgconfig').generate(
  name: 'parallel',
  description: 'STL-style algorithms for C, on one core, all cores or the GPU',
  libraries: ['-L${libdir}', '-lparallel', '-lm', only_static ? archive_link_args : []],
  libraries_private: only_static ? [] : archive_link_args,
)

# Meson's cmake module could write these, but only where CMake is installed.
foreach name : ['parallel-config.cmake', 'parallel-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'major': version_numbers[0],
      'kind': only_static ? 'STATIC' : 'SHARED',
      'file': only_static ? 'libparallel.a' : 'libparallel.so.' + meson.project_version(),
      'link': ';'.join(['m'] + (only_static ? archive_link_args : [])),
      'libdir': get_option('prefix') / get_option('libdir'),
      'bindir': get_option('prefix') / get_option('bindir'),
      'includedir': get_option('prefix') / get_option('includedir'),
    },
    install_dir: get_option('libdir') / 'cmake' / 'parallel',
  )
endforeach
