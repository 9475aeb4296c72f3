library_sources += files(
  'list.c',
  'list_columns.c',
  'lookup.c',
  'nomenclature.c',
  'nomenclature_merge.c',
  'nomenclature_read.c',
  'resolve.c',
)
