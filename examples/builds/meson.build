project('terrain')

custom_target(
  'terrain',
  input: 'terrain.xml',
  output: 'terrain.stamp',
  depfile: 'terrain.d',
  command: [
    find_program('orograph'), 'run', '@INPUT@', '-o', '@OUTDIR@/out',
    '--stamp', '@OUTPUT@', '--depfile', '@DEPFILE@',
  ],
  build_by_default: true,
)
