library_sources += files(
  'betweenness.c',
  'convoy.c',
  'dispatch.c',
  'grouping.c',
  'layout.c',
  'reference.c',
  'search.c',
  'solver.c',
  'steps.c',
  'sweep.c',
)

# The portable kernel is built with the rest of the library. These are chosen at run time.
kernel_sources = files('convoy.c', 'search.c', 'steps.c', 'sweep.c')

if host_machine.cpu_family() == 'x86_64'
  foreach name, flags : {
    'avx2': ['-DCOT_LANES_AVX2', '-mavx2', '-mbmi', '-mbmi2', '-mpopcnt'],
    'avx512': ['-DCOT_LANES_AVX512', '-mavx512bw', '-mavx512dq', '-mbmi', '-mbmi2', '-mpopcnt'],
  }
    library_objects += static_library(
      'kernel_' + name,
      kernel_sources,
      c_args: flags,
      include_directories: all_headers,
      pic: true,
    ).extract_all_objects(recursive: false)
  endforeach
endif
