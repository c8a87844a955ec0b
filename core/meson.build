library_sources += files(
  'arena.c',
  'error.c',
  'layout.c',
  'lock.c',
  'math.c',
  'pool.c',
  'random.c',
  'registry.c',
  'settings.c',
  'text.c',
  'vetting.c',
)
