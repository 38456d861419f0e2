#include "qemu/spec/faults.h"

#include "qemu/spec/kind.h"

static const struct {
    const char *name;
    const char *usage;
    unsigned required, allowed;
    uint64_t defaults[FAULT_VALUE_LIMIT];
    const char *effect;
} forms[FAULT_COUNT] = {
    [FAULT_SWAP] = {"swap", "=A:B[:PERCENT]", 2, 3, {0, 0, 100}, "exchange two source codes, flags apart"},
    [FAULT_STUCK_ON] = {"stuck-on", "=FLAG", 1, 1, {0}, "set stlb-miss, locked, data-block or address-block always"},
    [FAULT_STUCK_OFF] = {"stuck-off", "=FLAG", 1, 1, {0}, "set it never"},
    [FAULT_WRONG_ADDRESS] = {"wrong-address", "[=BYTES]", 0, 1, {8}, "add to the data address (8)"},
    [FAULT_WRONG_IP] = {"wrong-ip", "[=BYTES]", 0, 1, {1}, "add to the instruction pointers (1)"},
    [FAULT_WRONG_REGISTER] = {"wrong-register", "[=N]", 0, 1, {3}, "flip a bit of general register N (3, RBX)"},
    [FAULT_WRONG_XMM] = {"wrong-xmm", "[=N]", 0, 1, {5}, "flip a bit of XMM register N (5)"},
    [FAULT_WRONG_LBR] = {"wrong-lbr", "", 0, 0, {0}, "exchange each branch's source and target"},
    [FAULT_WRONG_TSC] = {"wrong-tsc", "", 0, 0, {0}, "cut the time stamp to its low 16 bits"},
    [FAULT_WRONG_COUNTER] = {"wrong-counter", "", 0, 0, {0}, "double the counts in a snapshot"},
    [FAULT_NO_RECORD] = {"no-record", "", 0, 0, {0}, "counters overflow and no record is written"},
    [FAULT_ZERO_SIZE] = {"zero-size", "", 0, 0, {0}, "some records give their size as zero (format 4 and later)"},
    [FAULT_OVERRUN_SIZE] = {"overrun-size", "", 0, 0, {0}, "some claim more room than they take"},
    [FAULT_BUFFER_OVERRUN] = {"buffer-overrun", "", 0, 0, {0}, "a full buffer takes one more record, past its end"},
    [FAULT_PREFETCHERS_STAY_ON] = {"prefetchers-stay-on", "", 0, 0, {0}, "MSR 0x1A4 reads back but does nothing"},
    [FAULT_SMALL_CACHES] = {"small-caches", "", 0, 0, {0}, "caches have a quarter of the ways that CPUID gives"},
    [FAULT_SMI_STORM] = {"smi-storm", "[=MICROSECONDS]", 0, 1, {200}, "an SMI about this often (200)"},
    [FAULT_UNKNOWN_MISSES] = {"unknown-misses", "", 0, 0, {0}, "99% of L3 misses report an unknown source"},
    [FAULT_CPU_NEVER_STARTS] = {"cpu-never-starts", "[=N]", 0, 1, {0}, "CPU N (the last) dies entering long mode"},
    [FAULT_CPU_STOPS] = {"cpu-stops", "[=N]", 0, 1, {0}, "CPU N (any but 0) dies at a wait after the first record"},
    [FAULT_FIRMWARE_COUNTERS] =
        {"firmware-counters", "[=MASK]", 0, 1, {0x600000008}, "these counters run at entry (GP3, fixed 1 and 2)"},
    [FAULT_MSR_GP] = {"msr-gp", "=MSR", 1, 1, {0}, "any access to this MSR raises #GP"},
    [FAULT_EXCEPTION] = {"exception", "[=N]", 0, 1, {1000}, "#UD after record N (1000) of the run"},
    [FAULT_MACHINE_CHECK] = {"machine-check", "[=N]", 0, 1, {1000}, "#MC after record N (1000) of the run"},
};

static uint64_t parse_flag(struct settings *settings, const char *name)
{
    for (enum source_flag flag = 0; flag < FLAG_COUNT; flag++)
        if (g_str_equal(name, source_flag_names[flag]))
            return flag;
    settings_refuse(settings, "there is no flag called '%s'; see --help", name);
    return 0;
}

static struct fault parse_fault(struct settings *settings, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    struct fault fault = {0};
    while (fault.kind < FAULT_COUNT && !g_str_equal(parts[0], forms[fault.kind].name))
        fault.kind++;
    if (fault.kind == FAULT_COUNT) {
        settings_refuse(settings, "there is no fault called '%s'; see --help", parts[0]);
        return fault;
    }
    g_auto(GStrv) values = g_strsplit(parts[1] ? parts[1] : "", ":", 0);
    unsigned count = g_strv_length(values);
    if (count < forms[fault.kind].required || count > forms[fault.kind].allowed)
        settings_refuse(settings, "write that fault as %s%s", forms[fault.kind].name, forms[fault.kind].usage);
    bool takes_flag = fault.kind == FAULT_STUCK_ON || fault.kind == FAULT_STUCK_OFF;
    for (unsigned i = 0; i < FAULT_VALUE_LIMIT; i++) {
        if (i >= count)
            fault.values[i] = forms[fault.kind].defaults[i];
        else
            fault.values[i] = takes_flag ? parse_flag(settings, values[i]) : settings_parse_number(settings, values[i]);
    }
    return fault;
}

GArray *faults_parse(struct settings *settings, const char *text)
{
    GArray *faults = g_array_new(FALSE, FALSE, sizeof(struct fault));
    g_auto(GStrv) words = settings_words(text);
    for (char **word = words; *word; word++) {
        struct fault fault = parse_fault(settings, *word);
        g_array_append_val(faults, fault);
    }
    return faults;
}

void faults_check(struct settings *settings, const GArray *faults, unsigned cpu_count)
{
    enum { REGISTER_COUNT = 16 };
    for (unsigned i = 0; i < faults->len; i++) {
        const struct fault *fault = &g_array_index(faults, struct fault, i);
        const char *name = forms[fault->kind].name;
        if ((fault->kind == FAULT_CPU_NEVER_STARTS || fault->kind == FAULT_CPU_STOPS) &&
            MAX(fault->values[0], 1) >= cpu_count)
            settings_refuse(settings, "%s takes a CPU other than 0, and the last is %u", name, cpu_count - 1);
        if ((fault->kind == FAULT_WRONG_REGISTER || fault->kind == FAULT_WRONG_XMM) &&
            fault->values[0] >= REGISTER_COUNT)
            settings_refuse(settings, "%s takes a register from 0 to %d", name, REGISTER_COUNT - 1);
        if (fault->kind == FAULT_SWAP && fault->values[2] > 100)
            settings_refuse(settings, "%s takes a percentage of at most 100", name);
    }
}

const struct fault *faults_find(const GArray *faults, enum fault_kind kind)
{
    for (unsigned i = 0; i < faults->len; i++)
        if (g_array_index(faults, struct fault, i).kind == kind)
            return &g_array_index(faults, struct fault, i);
    return NULL;
}

char *faults_help(void)
{
    GString *help = g_string_new("Faults (defaults in parentheses):\n");
    for (enum fault_kind kind = 0; kind < FAULT_COUNT; kind++) {
        g_autofree char *form = g_strconcat(forms[kind].name, forms[kind].usage, NULL);
        g_string_append_printf(help, "  %-28s %s\n", form, forms[kind].effect);
    }
    return g_string_free(help, FALSE);
}
