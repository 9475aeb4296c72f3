library_sources += files(
  'cast.c',
  'census.c',
  'gene_list.c',
  'likeness.c',
  'link_model.c',
  'list_account.c',
  'list_ties.c',
  'network.c',
  'relevance.c',
  'shaping.c',
  'web.c',
)

library_sources += custom_target(
  input: 'link_model.tsv',
  output: 'link_coefficients.c',
  command: [
    embed_data,
    ['-v', 'header=network/link_model.h'],
    ['-v', 'array=double cot_link_coefficients[COT_LINK_FEATURES][2]'],
    ['-v', 'row=[COT_LINK_<1^>] = {<2,>}'],
    '@INPUT@',
  ],
  capture: true,
)

# Ranking a topic's genes.
library_sources += files(
  'contrast.c',
  'namesakes.c',
  'standing.c',
  'topic_genes.c',
)
library_sources += custom_target(
  input: 'standing.tsv',
  output: 'standing_coefficients.c',
  command: [
    embed_data,
    ['-v', 'header=network/standing.h'],
    ['-v', 'array=double cot_standing_coefficients[COT_STANDING_FEATURES][1]'],
    ['-v', 'row=[COT_STANDING_<1^>] = {<2,>}'],
    '@INPUT@',
  ],
  capture: true,
)
