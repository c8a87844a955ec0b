if get_option('benchmarks').allowed()
  test('bench', find_program('check_bench.py'),
    args: [par_bench, files('../../bench/plot.py')],
    env: waiting,
    timeout: 300,
  )
endif
