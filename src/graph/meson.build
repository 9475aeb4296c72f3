library_sources += files(
  'blocks.c',
  'builder.c',
  'edge_list.c',
  'graph.c',
  'igraph_formats.c',
  'igraph_guard.c',
  'igraph_stream.c',
  'networkx.c',
  'read.c',
  'row_formats.c',
  'weights.c',
)
