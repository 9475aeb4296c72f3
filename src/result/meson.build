library_sources += files(
  'absence.c',
  'attach.c',
  'cells.c',
  'confidence.c',
  'diff.c',
  'diff_table.c',
  'enrichment.c',
  'explain.c',
  'gene_sets.c',
  'label_choice.c',
  'label_spelling.c',
  'labels.c',
  'leads.c',
  'members.c',
  'phrase_uses.c',
  'phrases.c',
  'ranking.c',
  'repeats.c',
  'result_file.c',
  'stored_list.c',
  'stored_network.c',
  'stored_runs.c',
  'summary.c',
)

# The words that labels are made of, as the array cot_phrase_words.
library_sources += custom_target(
  input: ['routine_words.txt', 'fitted_words.txt'],
  output: 'phrase_words.c',
  command: [
    embed_data,
    ['-v', 'header=result/phrases.h'],
    ['-v', 'array=cot_phrase_word cot_phrase_words[]'],
    ['-v', 'row={"<3+>", {COT_ROLE_<1^>, <2>}}'],
    ['-v', 'last={"", {0, 0}}'],
    '@INPUT@',
  ],
  capture: true,
)

library_sources += custom_target(
  input: 'confidence.tsv',
  output: 'member_coefficients.c',
  command: [
    embed_data,
    ['-v', 'header=result/confidence.h'],
    ['-v', 'array=double cot_member_coefficients[COT_MEMBER_FEATURES][1]'],
    ['-v', 'row=[COT_MEMBER_<1^>] = {<2,>}'],
    '@INPUT@',
  ],
  capture: true,
)
