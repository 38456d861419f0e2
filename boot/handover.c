#include "boot/handover.h"

#include "arch/x86/image.h"
#include "arch/x86/stack.h"

static void enter_kernel(void *boot)
{
    kernel_main(boot);
}

void hand_over(struct boot_info *boot)
{
    static struct stack stack;
    boot_add_memory(boot, (uintptr_t)image_start, (uintptr_t)image_end - (uintptr_t)image_start, BOOT_MEMORY_IN_USE);
    run_on_stack(&stack + 1, enter_kernel, boot);
}
