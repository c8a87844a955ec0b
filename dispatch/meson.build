library_sources += files(
  'math.c',
  'random.c',
  'registry.c',
  'settings.c',
)
