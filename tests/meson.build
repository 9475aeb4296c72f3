if get_option('fuzzers')
  fuzzers = []
  foreach name : [
    'articles',
    'config',
    'documents',
    'expression',
    'gene_list',
    'gene_sets',
    'genes',
    'graph',
    'index',
    'labels',
    'links',
    'mesh',
    'neighbour_table',
    'pmid_list',
    'query',
    'references',
    'related',
    'reply',
    'results',
    'segment',
    'tagger',
  ]
    fuzzers += executable(
      'fuzz_' + name,
      'fuzz/fuzz_@0@.c'.format(name),
      dependencies: [command_line, internals],
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endforeach
  alias_target('fuzzers', fuzzers)
endif

if not get_option('tests')
  subdir_done()
endif

cmocka = dependency('cmocka')
snowball = cc.find_library('stemmer') # the stemmer's oracle

unit_tests = []
foreach name : [
  'base',
  'betweenness',
  'cocluster',
  'community',
  'corpus',
  'divide',
  'genes',
  'index',
  'placement',
  'reducers',
  'related',
  'report',
  'sentences',
  'stats',
  'stem',
  'terms',
  'wide_kernel',
]
  unit_tests += executable(
    'test_' + name,
    'unit/test_@0@.c'.format(name),
    c_args: '-Wno-psabi',
    dependencies: [internals, cmocka, snowball],
    build_by_default: false,
  )
  test(name, unit_tests[-1], timeout: 300)
endforeach
alias_target('unit-tests', unit_tests)
