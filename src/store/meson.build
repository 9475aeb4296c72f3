library_sources += files(
  'file.c',
  'paged.c',
  'read.c',
  'records.c',
  'seal.c',
  'shards.c',
  'write.c',
)
