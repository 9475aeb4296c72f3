library_sources += files(
  'byte_vector.c',
  'sentences.c',
  'stem.c',
  'stop_words.c',
  'term_matrix.c',
  'term_sink.c',
  'words.c',
)
