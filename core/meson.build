library_sources += files(
  'error.c',
  'lock.c',
  'math.c',
  'pool.c',
  'random.c',
  'registry.c',
  'settings.c',
  'text.c',
)
