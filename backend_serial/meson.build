library_sources += files(
  'along/extreme.c',
  'along/lines.c',
  'along/reduce.c',
  'along/scan.c',
  'backend.c',
  'extreme.c',
  'find.c',
  'kernels/isa.c',
  'map.c',
  'patches.c',
  'plan/around.c',
  'plan/array.c',
  'plan/call.c',
  'plan/evaluate.c',
  'plan/gather.c',
  'plan/nest.c',
  'plan/parts.c',
  'plan/plan.c',
  'plan/rows.c',
  'plan/segment.c',
  'plan/window.c',
  'reduce.c',
  'scan.c',
  'scatter/loops.c',
  'scatter/partitions.c',
  'scatter/scatter.c',
  'segmented_reduce.c',
  'select.c',
  'sift.c',
  'short_jobs.c',
  'sort/merge.c',
  'sort/merge_orders.c',
  'sort/set.c',
  'sort/sort.c',
  'sort/sort_merge.c',
  'sort/sort_radix.c',
  'sort/sort_sample.c',
  'task.c',
)

# Compiled once for each instruction set: see isa.h.
isa_templates = files(
  'kernels/arithmetic_tmpl.c',
  'kernels/convert_tmpl.c',
  'kernels/move_tmpl.c',
  'kernels/segments_tmpl.c',
  'sort/sort_keys16_tmpl.c',
  'sort/sort_keys32_tmpl.c',
  'sort/sort_keys64_tmpl.c',
  'sort/sort_keys8_tmpl.c',
)

isas = [['base', []]]
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt']
  avx512 = avx2 + ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq', '-mprefer-vector-width=512']
  isas += [['avx2', avx2], ['avx512', avx512]]
endif

# At -O2, GCC vectorises only loops whose length it knows, and none that selects between floats.
vectorise = cc.get_supported_arguments('-ftree-vectorize', '-fvect-cost-model=dynamic', '-fno-trapping-math',
                                       '-Wno-pass-failed')

isa_level = 0
foreach isa : isas
  library_parts += static_library('parallel-' + isa[0], isa_templates,
    c_args: library_args + vectorise + isa[1] + ['-DPAR_ISA_LEVEL=@0@'.format(isa_level), '-DPAR_ISA_SUFFIX=_' + isa[0]],
    include_directories: private_includes,
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
  isa_level += 1
endforeach
