/* The command line, through argp. The preset sets the defaults, a configuration file overrides
 * them, and the command line overrides both. */
#include "base/spelling.h"
#include "cli/options.h"

#include <argp.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_KEY = 1000, FIRST_NEGATED_KEY = 2000 };

static const cli_option ARGUMENTS = {.name = CLI_ARGUMENTS_KEY, .kind = CLI_LIST};

typedef struct {
    const cli_command *command;
    cot_arena *arena;
    cli_field fields[CLI_MAX_FIELDS];
    size_t field_count;
    const cli_common *defaults;
    cli_assignments from_file, typed;
} parser;

static int key_of(const parser *state, size_t field)
{
    const char letter = state->fields[field].option->letter;
    return letter ? letter : FIRST_KEY + (int)field;
}

static error_t take_option(int key, char *value, struct argp_state *argp)
{
    parser *state = argp->input;
    cli_assignment found = {.name = key == ARGP_KEY_ARG ? CLI_ARGUMENTS_KEY : NULL, .value = value};
    for (size_t i = 0; i < state->field_count; i++) {
        if (key == key_of(state, i))
            found = (cli_assignment){state->fields[i].option->name, value ? value : "yes", 0};
        else if (key == FIRST_NEGATED_KEY + (int)i)
            found = (cli_assignment){state->fields[i].option->name, "no", 0};
    }
    if (!found.name)
        return ARGP_ERR_UNKNOWN;
    if (!COT_RESERVE(state->typed.items, state->typed.capacity, state->typed.count + 1))
        return ENOMEM;
    state->typed.items[state->typed.count++] = found;
    return 0;
}

static const char *describe(const cli_field *field, const cli_common *defaults, cot_arena *arena)
{
    cot_buffer value = {0};
    cli_format_value(field->option, (const char *)defaults + field->offset, &value);
    const char *help = field->option->help;
    if (field->option->required)
        help = cot_arena_format(arena, "%s (required)", help);
    else if (value.length > 0 && strcmp(value.data, "0") != 0)
        help = cot_arena_format(arena, "%s [%s]", help, value.data);
    cot_buffer_free(&value);
    return help;
}

/* Adds the everyday options or the others, under their titles, and returns the new end. */
static struct argp_option *add_options(const parser *state, bool everyday, struct argp_option *next)
{
    const char *last_title = "";
    for (size_t i = 0; i < state->field_count; i++) {
        const cli_field *field = &state->fields[i];
        const char *name = field->option->name, *title = everyday ? "Everyday" : field->group_title;
        if (cli_lists(state->command->everyday, name) != everyday)
            continue;
        if (strcmp(title, last_title) != 0)
            *next++ = (struct argp_option){.doc = cot_arena_format(state->arena, "%s:", title)};
        last_title = title;
        *next++ = (struct argp_option){.name = name,
                                       .key = key_of(state, i),
                                       .arg = field->option->value_name,
                                       .doc = describe(field, state->defaults, state->arena)};
        if (field->option->kind == CLI_FLAG)
            *next++ = (struct argp_option){.name = cot_arena_format(state->arena, "no-%s", name),
                                           .key = FIRST_NEGATED_KEY + (int)i,
                                           .flags = OPTION_HIDDEN};
    }
    return next;
}

/* argp would only say that it does not know the option. It takes the start of a name for all. */
static cot_status catch_misspelling(const parser *state, char **words, cot_error *err)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strncmp(*words, "--", 2) != 0)
            continue;
        char typed[COT_MAX_COMPARED_LENGTH + 1];
        snprintf(typed, sizeof typed, "%.*s", (int)strcspn(*words + 2, "="), *words + 2);
        cot_guess guess = {typed};
        const cli_option *known = NULL;
        for (const cli_field *field = state->fields; field < state->fields + state->field_count;
             field++) {
            cot_guess_offer(&guess, field->option->name);
            if (strncmp(field->option->name, typed, strlen(typed)) == 0)
                known = field->option;
        }
        if (!known && guess.best && strncmp(typed, "no-", 3) != 0 &&
            strncmp(typed, "help", strlen(typed)) != 0)
            return cot_fail(err, COT_ERR_USAGE, "unknown option --%s; did you mean --%s?", typed,
                            guess.best);
        words += known && known->value_name && !strchr(*words, '=') && words[1];
    }
    return COT_OK;
}

static cot_status read_command_line(parser *state, int argc, char **argv, cot_error *err)
{
    cot_arena *arena = state->arena;
    const cli_command *command = state->command;
    state->defaults = cli_new_block(command, CLI_PRESET_DEFAULT, arena);
    struct argp_option *options = cot_arena_alloc(arena, 3 * CLI_MAX_FIELDS + 1, sizeof *options);
    if (arena->failed)
        return cot_fail_memory(err);
    if (catch_misspelling(state, argv + 1, err) != COT_OK)
        return err->status;
    add_options(state, false, add_options(state, true, options));
    const struct argp argp = {
        .options = options,
        .parser = take_option,
        .args_doc = command->arguments,
        .doc = cot_arena_format(arena, "%s\v%s", command->summary,
                                command->description ? command->description : ""),
    };
    argv[0] = cot_arena_format(arena, "coterie %s", command->name);
    argp_err_exit_status = 2;
    if (arena->failed || argp_parse(&argp, argc, argv, 0, NULL, state) != 0)
        return cot_fail_memory(err);
    return COT_OK;
}

/* Sets one option from whichever source has the last word on it. */
static cot_status apply(parser *state, const cli_option *option, void *field, cot_error *err)
{
    const cli_assignments *source =
        cli_last_assignment(&state->typed, option->name) ? &state->typed : &state->from_file;
    if (option->required && !cli_last_assignment(source, option->name))
        return cot_fail(err, COT_ERR_USAGE, "--%s %s is required", option->name,
                        option->value_name);
    for (size_t i = 0; i < source->count; i++) {
        const cli_assignment *given = &source->items[i];
        if (strcmp(given->name, option->name) != 0 ||
            cli_parse_value(option, given->value, field, state->arena, err) == COT_OK)
            continue;
        if (given->line > 0)
            cot_error_prefix(err, "%s:%d: %s", cli_last_assignment(&state->typed, "config")->value,
                             given->line, option->name);
        else
            cot_error_prefix(err, "--%s", option->name);
        return err->status;
    }
    return COT_OK;
}

static cot_status fill_block(parser *state, cli_common **block, cot_error *err)
{
    cli_preset preset = CLI_PRESET_DEFAULT;
    cot_status status = COT_OK;
    for (size_t i = 0; i < state->field_count; i++)
        if (state->fields[i].offset == offsetof(cli_common, preset))
            status = apply(state, state->fields[i].option, &preset, err);
    if (status == COT_OK && !(*block = cli_new_block(state->command, preset, state->arena)))
        status = cot_fail_memory(err);
    for (size_t i = 0; i < state->field_count && status == COT_OK; i++)
        status =
            apply(state, state->fields[i].option, (char *)*block + state->fields[i].offset, err);
    return status;
}

/* The paths that an option names for reading; some may be NULL. */
static cli_list files_read(const cli_field *field, cli_common *block)
{
    const cli_option *option = field->option;
    void *value = (char *)block + field->offset;
    if (option->output || !option->value_name || strncmp(option->value_name, "FILE", 4) != 0)
        return (cli_list){0};
    return option->kind == CLI_LIST ? *(cli_list *)value : (cli_list){value, 1};
}

static cot_status list_inputs(const parser *state, cli_common *block, cli_call *call,
                              cot_error *err)
{
    cli_list inputs = {0};
    cot_status status = COT_OK;
    for (size_t i = 0; i <= state->field_count; i++) {
        const cli_list paths =
            i < state->field_count ? files_read(&state->fields[i], block) : call->arguments;
        for (size_t j = 0; j < paths.count && status == COT_OK; j++)
            status = cli_parse_value(&ARGUMENTS, paths.items[j], &inputs, state->arena, err);
    }
    call->inputs = (cot_inputs){inputs.items, inputs.count};
    return status;
}

cot_status cli_parse(const cli_command *command, int argc, char **argv, cot_arena *arena,
                     cli_common **block, cli_call *call, cot_error *err)
{
    cli_list *arguments = &call->arguments;
    parser state = {.command = command, .arena = arena};
    state.field_count = cli_list_fields(command, state.fields);
    cot_status status = read_command_line(&state, argc, argv, err);
    const cli_assignment *config = cli_last_assignment(&state.typed, "config");
    if (status == COT_OK && config)
        status = cli_read_config(config->value, command, arena, &state.from_file, err);
    if (status == COT_OK)
        status = fill_block(&state, block, err);
    if (status == COT_OK)
        status = apply(&state, &ARGUMENTS, arguments, err);
    if (status == COT_OK && arguments->count < command->min_arguments)
        status = cot_fail(err, COT_ERR_USAGE, "%s needs %s", command->name, command->arguments);
    if (status == COT_OK && arguments->count > command->max_arguments)
        status = cot_fail(err, COT_ERR_USAGE,
                          "unexpected argument '%s'; %stext with spaces needs quotes around it",
                          arguments->items[command->max_arguments],
                          command->max_arguments == 0 ? "give it after an option (see --help), and "
                                                      : "");
    if (status == COT_OK)
        status = cli_check_effects(&(cli_request){command, state.fields, state.field_count, *block,
                                                  state.defaults, *arguments, &state.typed,
                                                  &state.from_file},
                                   err);
    if (status == COT_OK)
        status = list_inputs(&state, *block, call, err);
    for (size_t i = 0; i < state.field_count && status == COT_OK; i++) {
        const char *name = state.fields[i].option->name;
        if (cli_last_assignment(&state.typed, name) || cli_last_assignment(&state.from_file, name))
            status = cli_parse_value(&ARGUMENTS, name, &call->given, arena, err);
    }
    free(state.from_file.items);
    free(state.typed.items);
    return status;
}
