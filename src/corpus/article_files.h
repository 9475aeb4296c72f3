/* Which files hold articles. */
#ifndef COT_CORPUS_ARTICLE_FILES_H
#define COT_CORPUS_ARTICLE_FILES_H

#include "base/files.h"

/* Adds `path` if it is a file, or else the files below it that are no companions. */
COT_MUST_USE cot_status cot_list_article_files(const char *path, cot_names *files, cot_error *err);

#endif
