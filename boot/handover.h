/* The last step of every way in. */
#pragma once

#include "machine/boot_info.h"

/* Marks the image's own memory as in use, leaves the loader's stack and enters kernel_main(). */
_Noreturn void hand_over(struct boot_info *boot);
