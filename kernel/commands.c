#include "kernel/commands.h"

#include "arch/x86/clock.h"
#include "arch/x86/console.h"
#include "arch/x86/screen.h"
#include "kernel/transcript.h"
#include "lib/text.h"
#include "machine/boot_info.h"

enum { DELETE = 0x7f, COMMAND_LIMIT = BOOT_COMMAND_LINE_LIMIT + 16 };

/* Nothing is echoed: a console that echoes too would loop. A line that is too long comes back empty. */
static struct span read_line(void)
{
    static char line[COMMAND_LIMIT];
    for (size_t length = 0;;) {
        screen_turn_page();
        int byte = console_read(100 * MILLISECOND);
        if (byte == '\r' || byte == '\n')
            return (struct span){line, length < sizeof(line) ? length : 0};
        if (length == sizeof(line) || byte < 0)
            continue;
        if (byte == '\b' || byte == DELETE)
            length -= length > 0;
        else if (byte >= ' ' && byte < DELETE)
            line[length++] = (char)byte;
    }
}

static void print_log_again(void)
{
    struct span log = transcript_kept();
    if (!log.length)
        log = span_of("\nThe log was too long to keep.\n");
    console_write(log.start, log.length);
    console_drain();
}

const char *await_run_command(void)
{
    static char options[BOOT_COMMAND_LINE_LIMIT + 1];
    for (;;) {
        /* Line noise may come before the command. */
        struct span command = read_line();
        while (command.length && !span_skip(&command, "pebscheck "))
            command = (struct span){command.start + 1, command.length - 1};

        struct span verb = span_cut(&command, ' ');
        if (span_is(verb, "log") && !command.length) {
            print_log_again();
        } else if (span_is(verb, "run") && command.length < sizeof(options)) {
            TEXT_SET(options, "%.*s", SPAN_ARGUMENTS(command));
            return options;
        }
    }
}
