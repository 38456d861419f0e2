#include "bench/stopwatch.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

static void give_up(const char *command, const char *why)
{
    g_printerr("bench: %s: %s\n", command, why);
    exit(EXIT_FAILURE);
}

static GStrv words_of(const char *command)
{
    GStrv words;
    if (!g_shell_parse_argv(command, NULL, &words, NULL))
        give_up(command, "bad quoting");
    return words;
}

static bool prints(FILE *output, const char *wanted)
{
    for (char line[BUFSIZ]; fgets(line, sizeof(line), output);)
        if (strstr(line, wanted))
            return true;
    return false;
}

static void time_once(struct timed *timed)
{
    g_auto(GStrv) words = words_of(timed->command);
    int input = open(timed->input ? timed->input : "/dev/null", O_RDONLY | O_CLOEXEC), output = -1, status;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        G_SPAWN_STDERR_TO_DEV_NULL | (timed->until ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)words, NULL, flags, NULL, NULL, input, -1, -1,
                                          NULL, NULL, 0, &child, NULL, timed->until ? &output : NULL, NULL, NULL))
        give_up(timed->command, "it cannot be started");
    if (timed->until) {
        FILE *stream = fdopen(output, "r");
        if (!prints(stream, timed->until))
            give_up(timed->command, "it ended early");
        g_timer_stop(timer);
        kill(child, SIGTERM);
        fclose(stream);
    }
    struct rusage usage;
    wait4(child, &status, 0, &usage);
    double seconds = g_timer_elapsed(timer, NULL);
    close(input);
    if (!timed->until && (!WIFEXITED(status) || WEXITSTATUS(status) != timed->status))
        give_up(timed->command, "wrong exit status");
    timed->seconds = timed->seconds > 0 ? MIN(timed->seconds, seconds) : seconds;
    timed->megabytes = MAX(timed->megabytes, (double)usage.ru_maxrss / 1024);
}

void time_in_turn(struct timed *commands, size_t count, unsigned rounds)
{
    for (size_t i = 0; i < count * rounds; i++)
        time_once(&commands[i % count]);
}

char *run_into(const char *output, const char *command)
{
    g_autofree char *redirected = g_strdup_printf("%s >'%s'", command, output);
    const char *words[] = {"/bin/sh", "-c", redirected, NULL};
    char *errors = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, &errors, &status, NULL) || status)
        give_up(command, errors ? errors : "it cannot be started");
    return errors;
}
