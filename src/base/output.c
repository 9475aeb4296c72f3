#include "base/output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

cot_status cot_output_open(cot_output *output, const char *path, cot_error *err)
{
    output->stream = NULL;
    /* Not mkstemp, whose mode 0600 would lock colleagues out of the finished file. */
    uint64_t unique = 0;
    if (getentropy(&unique, sizeof unique) != 0)
        return cot_fail_system(err, "create", path);
    const char *name = cot_path_name(path);
    if (cot_path_format(&output->path, err, "%s", path) != COT_OK ||
        cot_path_format(&output->aside, err, "%.*s.%s.%016" PRIx64 ".part", (int)(name - path),
                        path, name, unique) != COT_OK)
        return err->status;
    output->stream = fopen(output->aside.text, "wxe");
    return output->stream ? COT_OK : cot_fail_system(err, "create", path);
}

cot_status cot_output_close(cot_output *output, cot_status status, cot_error *err)
{
    if (!output->stream)
        return status;
    if (status == COT_OK && (fflush(output->stream) != 0 || ferror(output->stream) ||
                             fsync(fileno(output->stream)) != 0))
        status = cot_fail_system(err, "write", output->path.text);
    if (fclose(output->stream) != 0 && status == COT_OK)
        status = cot_fail_system(err, "write", output->path.text);
    output->stream = NULL;
    if (status == COT_OK && rename(output->aside.text, output->path.text) != 0)
        status = cot_fail_system(err, "replace", output->path.text);
    if (status != COT_OK)
        unlink(output->aside.text);
    return status;
}

cot_status cot_staging_open(cot_staging *staging, const char *folder, cot_error *err)
{
    cot_status status = cot_path_format(&staging->folder, err, "%s", folder);
    if (status == COT_OK)
        status = cot_make_folder(folder, err);
    if (status == COT_OK)
        status = cot_path_format(&staging->aside, err, "%s/.staging-XXXXXX", folder);
    if (status == COT_OK && !mkdtemp(staging->aside.text))
        status = cot_fail_system(err, "write in", folder);
    if (status != COT_OK)
        staging->aside.text[0] = '\0';
    return status;
}

cot_status cot_staging_output(const cot_staging *staging, const char *name, cot_output *output,
                              cot_error *err)
{
    output->stream = NULL;
    cot_path path;
    if (cot_path_format(&path, err, "%s/%s", staging->aside.text, name) != COT_OK)
        return err->status;
    return cot_output_open(output, path.text, err);
}

/* Where a staged file goes, and a second name for the file that it replaces. */
static cot_status find_places(const cot_staging *staging, const char *file, cot_path *path,
                              cot_path *earlier, cot_error *err)
{
    if (cot_path_format(earlier, err, "%s.earlier", file) != COT_OK)
        return err->status;
    return cot_path_format(path, err, "%s/%s", staging->folder.text, cot_path_name(file));
}

/* If one file cannot take its place, those before it are taken back. */
static cot_status publish(const cot_staging *staging, cot_error *err)
{
    cot_names files = {0};
    cot_path path, earlier;
    uint32_t done = 0;
    cot_status status = cot_list_files(staging->aside.text, &files, err);
    while (status == COT_OK && done < files.count) {
        const char *file = cot_names_at(&files, done);
        status = find_places(staging, file, &path, &earlier, err);
        if (status != COT_OK)
            break;
        (void)!link(path.text, earlier.text); /* there may be none */
        if (rename(file, path.text) == 0)
            done++;
        else
            status = cot_fail_system(err, "replace", path.text);
    }
    for (uint32_t i = 0; status != COT_OK && i < done; i++)
        if (find_places(staging, cot_names_at(&files, i), &path, &earlier, err) == COT_OK &&
            rename(earlier.text, path.text) != 0)
            unlink(path.text);
    cot_names_free(&files);
    return status;
}

cot_status cot_staging_close(cot_staging *staging, cot_status status, cot_error *err)
{
    if (staging->aside.text[0] == '\0')
        return status;
    if (status == COT_OK)
        status = publish(staging, err);
    cot_remove_tree(staging->aside.text);
    staging->aside.text[0] = '\0';
    return status;
}

bool cot_looks_like_formula(const char *text)
{
    while (*text == '"' || (*text != '\0' && (unsigned char)*text <= ' '))
        text++;
    if (*text == '+' || *text == '-')
        return text[1 + strspn(text + 1, "0123456789.")] != '\0';
    return *text == '=' || *text == '@';
}

void cot_write_cell(FILE *stream, const char *text)
{
    if (cot_looks_like_formula(text))
        putc_unlocked('\'', stream);
    for (; *text; text++)
        putc_unlocked((unsigned char)*text < ' ' ? ' ' : *text, stream);
}

void cot_write_count(FILE *stream, uint64_t count)
{
    char digits[20];
    size_t length = 0;
    do {
        digits[length++] = (char)('0' + count % 10);
        count /= 10;
    } while (count > 0);
    while (length > 0)
        putc_unlocked(digits[--length], stream);
}

void cot_write_real(FILE *stream, double value)
{
    if (value >= 0 && value < 1e10 && value == (double)(uint64_t)value)
        cot_write_count(stream, (uint64_t)value);
    else if (!isnan(value))
        fprintf(stream, "%.10g", value);
}
