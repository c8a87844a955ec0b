embedded = custom_target(input: ['vec3.h', 'material.h', 'material.c'], output: 'embedded.h', depfile: 'embedded.h.d',
  command: [par_embed, '@INPUT@', '-o', '@OUTPUT@', '--', cc.cmd_array()])

# Without contraction, the helpers give the CPU the GPU's bits.
exact = '-ffp-contract=off'
helpers = ['material.c', 'scene.c']
examples += {
  'original': executable('original', 'original.c', helpers, c_args: exact, dependencies: libm),
  'ported': executable('ported', 'ported.c', helpers, embedded, c_args: exact, dependencies: parallel_dep),
}
