trials = static_library('test-trials',
  'along.c', 'around.c', 'columns.c', 'draw.c', 'elementwise.c', 'loop_nest.c', 'merge.c', 'permute.c', 'reduce.c',
  'scan.c', 'search.c', 'segment.c', 'select.c', 'sort.c', 'stencil.c', 'sweep.c', 'trial.c',
  dependencies: support_dep,
  override_options: test_options,
)
trials_dep = declare_dependency(dependencies: support_dep, link_with: trials)
