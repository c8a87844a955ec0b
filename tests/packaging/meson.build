# A user's project, not a part of this one. CI gives it a subprojects/parallel.wrap.
project('app', 'c')

parallel = dependency('parallel')
test('app', executable('app', 'app.c', dependencies: parallel), args: parallel.version())
