example_support = static_library('example-support', 'example.c', 'picture.c', 'ppm.c', dependencies: parallel_dep)

examples = {}
foreach name : [
  'edges', 'graph', 'group_by', 'kmeans', 'heat', 'nbody', 'option', 'particles', 'reaction', 'sepia', 'softmax', 'solver',
  'sparse', 'statistics', 'words',
]
  examples += {name: executable(name, name + '.c', dependencies: parallel_dep, link_with: example_support)}
endforeach

subdir('porting')

if mpi.found()
  foreach name, source : {'sample_sort': 'sample_sort.c', 'heat_mpi': 'heat.c'}
    program = executable(name, source, c_args: '-DWITH_MPI', dependencies: parallel_mpi_dep, link_with: example_support)
    examples += {name: program}
  endforeach
endif
