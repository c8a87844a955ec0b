example_support = static_library('example-support', 'example.c', 'picture.c', 'ppm.c', dependencies: parallel_dep)

examples = {}
foreach name : ['sepia']
  examples += {name: executable(name, name + '.c', dependencies: parallel_dep, link_with: example_support)}
endforeach
