#include "qemu/spec/events.h"

static const char *const occurrence_names[OCCURRENCE_COUNT] = {
    [OCCURRENCE_LOAD] = "load",
    [OCCURRENCE_STORE] = "store",
    [OCCURRENCE_TAGGED_LOAD] = "tagged-load",
    [OCCURRENCE_LOCKED_LOAD] = "locked-load",
    [OCCURRENCE_SPLIT_LOAD] = "split-load",
    [OCCURRENCE_SPLIT_STORE] = "split-store",
    [OCCURRENCE_SOFTWARE_PREFETCH] = "software-prefetch",
    [OCCURRENCE_READ] = "read",
    [OCCURRENCE_RFO] = "rfo",
    [OCCURRENCE_LOAD_WALK_4K] = "load-walk-4k",
    [OCCURRENCE_LOAD_WALK_LARGE] = "load-walk-large",
    [OCCURRENCE_STORE_WALK_4K] = "store-walk-4k",
    [OCCURRENCE_STORE_WALK_LARGE] = "store-walk-large",
    [OCCURRENCE_FORWARD_BLOCK] = "forward-block",
    [OCCURRENCE_DATA_BLOCK] = "data-block",
    [OCCURRENCE_ADDRESS_BLOCK] = "address-block",
    [OCCURRENCE_ALIAS_BLOCK] = "alias-block",
    [OCCURRENCE_INSTRUCTION] = "instruction",
    [OCCURRENCE_BRANCH] = "branch",
    [OCCURRENCE_TAKEN_BRANCH] = "taken-branch",
    [OCCURRENCE_CYCLE] = "cycle",
    [OCCURRENCE_SLOT] = "slot",
};

struct event_code event_code_parse(struct settings *settings, const char *text)
{
    if (!text)
        return (struct event_code){0};
    g_auto(GStrv) fields = g_strsplit(text, "/", 2);
    guint64 event = 0, umask = 0;
    if (g_strv_length(fields) != 2 || !g_ascii_string_to_unsigned(fields[0], 16, 0, UINT8_MAX, &event, NULL) ||
        !g_ascii_string_to_unsigned(fields[1], 16, 0, UINT16_MAX, &umask, NULL))
        settings_refuse(settings, "'%s' is not an event, such as D1/04", text);
    return (struct event_code){(uint8_t)event, (uint16_t)umask};
}

// "OCCURRENCE[@RESPONSE REGISTER] [PLACE...]"; without places, anywhere.
static void add_clause(struct settings *settings, const char *clause, struct event_meaning *meaning)
{
    g_auto(GStrv) words = settings_words(clause);
    if (!words[0])
        return;
    g_auto(GStrv) subject = g_strsplit(words[0], "@", 2);
    if (subject[1])
        meaning->response_register = (int)(settings_parse_number(settings, subject[1]) % RESPONSE_REGISTER_LIMIT);
    uint64_t places = words[1] ? 0 : UINT64_MAX;
    for (char **word = words + 1; *word; word++)
        places |= place_parse(settings, *word);
    for (enum occurrence occurrence = 0; occurrence < OCCURRENCE_COUNT; occurrence++) {
        if (g_str_equal(subject[0], occurrence_names[occurrence])) {
            meaning->places[occurrence] |= places;
            return;
        }
    }
    settings_refuse(settings, "an event cannot count '%s'", subject[0]);
}

// `counters:D1/04` limits one row, and `counters:D1` every row of the event.
static uint32_t allowed_counters(struct settings *settings, const char *section, const char *key)
{
    g_autofree char *row_key = g_strconcat("counters:", key, NULL);
    g_autofree char *event_key = g_strndup(row_key, strcspn(row_key, "/"));
    return (uint32_t)settings_number(settings, section, row_key,
                                     settings_number(settings, section, event_key, UINT32_MAX));
}

GArray *events_read(struct settings *settings, const char *section)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct event_row));
    g_auto(GStrv) keys = settings_keys(settings, section);
    for (char **key = keys; *key; key++) {
        const char *text = settings_text(settings, section, *key);
        if (!text || strchr(*key, ':'))
            continue;
        struct event_row row = {event_code_parse(settings, *key),
                                allowed_counters(settings, section, *key),
                                {.response_register = NO_RESPONSE_REGISTER}};
        g_auto(GStrv) clauses = g_strsplit(text, ";", 0);
        for (char **clause = clauses; *clause; clause++)
            add_clause(settings, *clause, &row.meaning);
        g_array_append_val(rows, row);
    }
    return rows;
}

struct event_meaning events_find(const GArray *rows, struct event_code code, unsigned counter)
{
    struct event_meaning meaning = {.response_register = NO_RESPONSE_REGISTER};
    for (unsigned i = 0; i < rows->len; i++) {
        const struct event_row *row = &g_array_index(rows, struct event_row, i);
        // A row without umask bits stands for that very code.
        bool selected = row->code.umask ? !(row->code.umask & ~code.umask) : !code.umask;
        if (row->code.event != code.event || !selected || !(row->counters >> counter & 1))
            continue;
        for (enum occurrence occurrence = 0; occurrence < OCCURRENCE_COUNT; occurrence++)
            meaning.places[occurrence] |= row->meaning.places[occurrence];
        meaning.response_register = MAX(meaning.response_register, row->meaning.response_register);
    }
    return meaning;
}

void responses_read(struct settings *settings, const char *section, struct response_table *table)
{
    table->first_msr = (uint32_t)settings_number(settings, section, "msr:first", 0);
    table->register_count = (unsigned)MIN(settings_number(settings, section, "msr:count", 0), RESPONSE_REGISTER_LIMIT);
    table->writable = settings_number(settings, section, "bits:writable", 0);
    table->any = settings_number(settings, section, "bits:any", 0);
    table->region_zero = settings_number(settings, section, "bits:region-zero", 0);
    const char *texts[PLACE_COUNT] = {0};
    place_table_read(settings, section, texts);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        g_auto(GStrv) words = settings_words(texts[place]);
        for (unsigned i = 0; i < RESPONSE_FIELD_LIMIT && words[i]; i++)
            table->fields[place][i] = settings_parse_number(settings, words[i]);
    }
}

bool responses_match(const struct response_table *table, uint64_t selection, enum place place, unsigned region)
{
    if (place < PLACE_L3)
        return false;
    if (selection & table->any)
        return true;
    const uint64_t *fields = table->fields[place];
    if (!(selection & (table->region_zero && place_is_memory(place) ? table->region_zero << region : fields[0])))
        return false;
    for (unsigned i = 1; i < RESPONSE_FIELD_LIMIT; i++)
        if (fields[i] && !(selection & fields[i]))
            return false;
    return true;
}
