library_sources += files(
  'citations.c',
  'gene_words.c',
  'index_pass.c',
  'ledger.c',
  'pairs.c',
  'profiles.c',
  'together.c',
  'tour.c',
  'word_sets.c',
)

# Sentences.
library_sources += files(
  'best_citations.c',
  'question.c',
  'sentence_model.c',
  'topic_words.c',
  'variant_sentences.c',
)
library_sources += custom_target(
  input: 'variant_words.txt',
  output: 'variant_words.c',
  command: [embed_data, '-v', 'array=char cot_variant_words[]', '@INPUT@'],
  capture: true,
)

# A name in capitals is a cue, known by its place.
library_sources += custom_target(
  input: 'sentence_weights.tsv',
  output: 'sentence_weights.c',
  command: [
    embed_data,
    ['-v', 'header=evidence/sentence_model.h'],
    ['-v', 'array=cot_cue_weight cot_cue_weights[]'],
    ['-v', 'row={{"<1_>"}, {<2>F, <3>F}, <4>}'],
    ['-v', 'count=cot_cue_weight_count'],
    '@INPUT@',
  ],
  capture: true,
)
