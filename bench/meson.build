measure_source = files('measure.c')

typed_cases = []
foreach name, type : {'float': 'float', 'double': 'double', 'uint32': 'uint32_t', 'uint64': 'uint64_t'}
  typed_cases += static_library('cases-' + name, 'sweep/cases.c',
    c_args: ['-DELEMENT=' + type, '-DELEMENT_NAME=' + name],
    dependencies: parallel_dep,
  )
endforeach

par_bench = executable('par-bench', 'sweep/main.c', 'sweep/options.c', 'sweep/trial.c', measure_source,
  dependencies: parallel_dep,
  link_with: typed_cases,
  install: true,
)

executable('fastest', 'fastest.c', measure_source, dependencies: parallel_dep)
if mpi.found()
  executable('bench-ranks', 'ranks.c', measure_source, dependencies: parallel_mpi_dep)
endif

subdir('peers')
