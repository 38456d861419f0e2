#include "qemu/model/changes.h"

#include "qemu/model/apic.h"

struct original {
    struct cpu *cpu;
    uint64_t value;
};

// For each MSR, a list of originals: one for each CPU that has written it.
static GTree *originals;

static int by_number(const void *left, const void *right)
{
    return (left > right) - (left < right);
}

void changes_note(struct cpu *cpu, uint32_t number)
{
    if (!originals)
        originals = g_tree_new(by_number);
    GSList *list = g_tree_lookup(originals, GUINT_TO_POINTER(number));
    for (const GSList *item = list; item; item = item->next)
        if (((const struct original *)item->data)->cpu == cpu)
            return;
    struct msr_access read = {.number = number};
    if (apic_owns_msr(number) || msr_access(cpu, &read) != MSR_DONE || read.runs_by_itself)
        return;
    struct original original = {cpu, read.value};
    g_tree_insert(originals, GUINT_TO_POINTER(number), g_slist_prepend(list, g_memdup2(&original, sizeof original)));
}

static gboolean list_if_changed(void *number, void *list, void *text)
{
    for (const GSList *item = list; item; item = item->next) {
        const struct original *original = item->data;
        struct msr_access read = {.number = GPOINTER_TO_UINT(number)};
        if (msr_access(original->cpu, &read) == MSR_DONE && read.value != original->value) {
            g_string_append_printf(text, "%s%#x", ((GString *)text)->len ? "," : "", read.number);
            break;
        }
    }
    return FALSE;
}

char *changes_list(void)
{
    GString *text = g_string_new(NULL);
    if (originals)
        g_tree_foreach(originals, list_if_changed, text);
    return g_string_free(text->len ? text : g_string_append(text, "none"), FALSE);
}
