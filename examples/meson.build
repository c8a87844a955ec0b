example_support = static_library('example-support', 'example.c', 'picture.c', 'ppm.c', dependencies: parallel_dep)

examples = {}
foreach name : [
  'edges', 'graph', 'group_by', 'kmeans', 'heat', 'nbody', 'option', 'particles', 'reaction', 'sepia', 'softmax', 'solver',
  'sparse', 'statistics', 'words',
]
  examples += {name: executable(name, name + '.c', dependencies: parallel_dep, link_with: example_support)}
endforeach

subdir('porting')

