// The machine model as a QEMU plugin. Its one argument is settings=FILE, which the launcher writes.
#include "qemu/model/access.h"
#include "qemu/model/apic.h"
#include "qemu/model/chance.h"
#include "qemu/model/changes.h"
#include "qemu/model/execution.h"
#include "qemu/model/firmware.h"
#include "qemu/model/pebs.h"
#include "qemu/model/smi.h"

const struct spec *spec;
static gint64 started_at;

static void start(void)
{
    started_at = g_get_monotonic_time();
    chance_state = spec->seed;
    clock_init(spec->tsc_khz);
    cpus_init();
    apics_init();
    smi_init();
    if (spec->records_path)
        pebs_copy_records(spec->records_path);
    const struct fault *fault = injected(FAULT_CPU_NEVER_STARTS);
    if (fault)
        cpus[fault->values[0] ? fault->values[0] : spec->cpu_count - 1].attention = ATTENTION_DEAD;
}

static void instrument(struct qemu_instruction *source, struct instruction *instruction)
{
    enum operation operation = instruction->operation;
    if (operation >= OPERATION_CPUID)
        shim_before_instruction(source, execution_on_replaced, instruction);
    else if (operation >= OPERATION_FENCE)
        shim_before_instruction(source, execution_on_watched, instruction);
    else if (operation == OPERATION_NONE || !execution_models_caches())
        return;
    else if (operation >= OPERATION_FLUSH)
        shim_before_instruction(source, access_on_hint, instruction);
    else
        shim_after_access(source,
                          operation == OPERATION_LOAD    ? access_on_load
                          : operation == OPERATION_STORE ? access_on_store
                                                         : access_on_other,
                          instruction);
}

static void translate(unsigned slot, struct qemu_block *translation)
{
    struct cpu *cpu = cpu_in_slot[slot];
    if (!cpu)
        shim_stop("the machine has no CPU with APIC ID %u", slot);
    if (cpu->replaying) {
        shim_before_block(translation, execution_on_replay, NULL);
    } else if (shim_runs_64_bit_code(cpu->qemu)) {
        struct block *block = code_analyse(translation, shim_privilege_level(cpu->qemu) ? RING_USER : RING_KERNEL);
        shim_before_block(translation, execution_on_block, block);
        for (size_t i = 0; i < block->length; i++)
            instrument(shim_block_instruction(translation, i), &block->instructions[i]);
    } else {
        for (size_t i = 0; i < shim_block_length(translation); i++) {
            struct qemu_instruction *source = shim_block_instruction(translation, i);
            struct instruction *instruction = code_analyse_legacy(source);
            if (instruction)
                instrument(source, instruction);
        }
    }
}

static void finish(void)
{
    if (!spec->statistics || !started_at)
        return;
    double seconds = (double)(g_get_monotonic_time() - started_at) / G_USEC_PER_SEC;
    g_printerr("model: accesses=%lu accesses-per-second=%.0f cycles=%lu records=%lu seconds=%.3f\n", access_count,
               (double)access_count / seconds, clock_now, pebs_record_count(), seconds);
    g_autofree char *changed = changes_list();
    g_printerr("model: changed-msrs=%s\n", changed);
}

const struct shim_client *model_install(int argument_count, char **arguments)
{
    static const char key[] = "settings=";
    static const struct shim_client client = {start, translate, finish};
    if (argument_count != 1 || !g_str_has_prefix(arguments[0], key))
        shim_stop("the plugin takes one argument, settings=FILE");
    g_autoptr(GKeyFile) file = g_key_file_new();
    GError *error = NULL;
    if (!g_key_file_load_from_file(file, arguments[0] + strlen(key), G_KEY_FILE_NONE, &error) ||
        !(spec = spec_read(file, &error)))
        shim_stop("%s", error->message);
    firmware_reserve_persistent_memory();
    return &client;
}
