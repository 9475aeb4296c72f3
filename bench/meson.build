# Programs that only benchmarks, tests and the demo use. None is installed.
foreach name : [
  'ablation',
  'betweenness_call',
  'link_features',
  'member_features',
  'label_speed',
  'read_articles',
  'related_stages',
  'scale_free_graph',
  'sentence_cues',
  'tag_speed',
]
  executable(name, name + '.c', dependencies: [allocator, internals])
endforeach
executable(
  'library_calls',
  'library_calls.c',
  include_directories: public_headers,
  link_with: libcoterie.get_shared_lib(),
  dependencies: dependency('openmp'),
)
if meson.get_compiler('c').get_id() == 'gcc'
  timed_calls = []
  foreach name : [
    'GOMP_loop_nonmonotonic_dynamic_next',
    'GOMP_loop_nonmonotonic_dynamic_start',
    'GOMP_loop_ull_nonmonotonic_dynamic_next',
    'GOMP_loop_ull_nonmonotonic_dynamic_start',
    'GOMP_parallel',
    'GOMP_parallel_loop_nonmonotonic_dynamic',
    'GOMP_task',
    'GOMP_taskwait',
    'cot_progress_advance',
    'cot_stop_requested',
    'cot_call_stage',
    'cot_batch_clear',
    'cot_articles_close',
    'cot_store_batch',
  ]
    timed_calls += '-Wl,--wrap=' + name
  endforeach
  executable(
    'critical_path',
    'critical_path.c',
    'imagined_cores.c',
    '../src/cli/main.c',
    dependencies: [allocator, command_line, quick_start, internals],
    link_args: timed_calls,
  )
endif
subdir('generate')
