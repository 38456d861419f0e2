#include "qemu/launcher/supervise.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>

struct run {
    GSubprocess *qemu;
    GSubprocess *checker;
    int monitor;
    gboolean serial_ended;
    gboolean stopped; // by us, so that QEMU's status means nothing
};

static void die_with_parent(G_GNUC_UNUSED void *unused)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static GSubprocessLauncher *new_launcher(GSubprocessFlags flags)
{
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    return launcher;
}

static GSubprocess *start_checker(const char *const *arguments, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = new_launcher(G_SUBPROCESS_FLAGS_STDIN_PIPE);
    g_subprocess_launcher_take_stdout_fd(launcher, dup(STDERR_FILENO));
    return g_subprocess_launcher_spawnv(launcher, arguments, error);
}

static GSubprocess *start_qemu(const struct command *command, int monitor, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = new_launcher(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_take_fd(launcher, monitor, MONITOR_DESCRIPTOR);
    if (command->kernel) {
        int kernel = open(command->kernel, O_RDONLY | O_CLOEXEC);
        if (kernel < 0) {
            refuse(error, "%s: %s", command->kernel, g_strerror(errno));
            return NULL;
        }
        g_subprocess_launcher_take_fd(launcher, kernel, KERNEL_DESCRIPTOR);
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command->arguments->pdata);
    g_strv_builder_add_many(builder, "-chardev", "socket,id=launcher,fd=" G_STRINGIFY(MONITOR_DESCRIPTOR), "-mon",
                            "launcher", NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, error);
}

// Asked through its monitor, QEMU leaves without a word and lets the model finish. It may be too wedged to obey.
static gboolean kill_qemu(void *data)
{
    g_subprocess_force_exit(((struct run *)data)->qemu);
    return G_SOURCE_REMOVE;
}

static gboolean stop_qemu(void *data)
{
    struct run *run = data;
    run->stopped = TRUE;
    send(run->monitor, "quit\n", strlen("quit\n"), MSG_NOSIGNAL);
    g_timeout_add_seconds(2, kill_qemu, run);
    return G_SOURCE_CONTINUE;
}

static gboolean on_timeout(void *data)
{
    g_printerr("%s: the time limit has passed (see --timeout)\n", g_get_prgname());
    stop_qemu(data);
    return G_SOURCE_REMOVE;
}

static void on_checker_exit(G_GNUC_UNUSED GObject *checker, G_GNUC_UNUSED GAsyncResult *result, void *data)
{
    stop_qemu(data);
}

static gboolean on_serial_output(int descriptor, G_GNUC_UNUSED GIOCondition condition, void *data)
{
    struct run *run = data;
    char bytes[4096];
    ssize_t count = read(descriptor, bytes, sizeof bytes);
    if (count <= 0) {
        run->serial_ended = TRUE;
        return G_SOURCE_REMOVE;
    }
    if (fwrite(bytes, (size_t)count, 1, stdout) != 1 || fflush(stdout) != 0)
        stop_qemu(run);
    // This fails, harmlessly, once the checker has seen the closing line and left.
    if (run->checker)
        g_output_stream_write_all(g_subprocess_get_stdin_pipe(run->checker), bytes, (size_t)count, NULL, NULL, NULL);
    return G_SOURCE_CONTINUE;
}

static int finish(const struct run *run)
{
    g_subprocess_wait(run->qemu, NULL, NULL);
    if (!run->stopped && g_subprocess_get_if_signaled(run->qemu))
        g_printerr("%s: QEMU died: %s\n", g_get_prgname(), g_strsignal(g_subprocess_get_term_sig(run->qemu)));
    if (!run->checker)
        return !run->stopped && g_subprocess_get_successful(run->qemu) ? EXIT_SUCCESS : EXIT_NO_VERDICT;
    g_output_stream_close(g_subprocess_get_stdin_pipe(run->checker), NULL, NULL);
    g_subprocess_wait(run->checker, NULL, NULL);
    return g_subprocess_get_if_exited(run->checker) ? g_subprocess_get_exit_status(run->checker) : EXIT_NO_VERDICT;
}

int supervise(const struct command *command, const char *const *checker_arguments, unsigned timeout_seconds,
              GError **error)
{
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GSubprocess) checker = NULL;
    if (checker_arguments && !(checker = start_checker(checker_arguments, error)))
        return EXIT_WRONG_CALL;
    int monitor[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, monitor) != 0) {
        refuse(error, "no socket for QEMU's monitor: %s", g_strerror(errno));
        return EXIT_WRONG_CALL;
    }
    g_autoptr(GSubprocess) qemu = start_qemu(command, monitor[1], error);
    if (!qemu)
        return EXIT_WRONG_CALL;

    struct run run = {.qemu = qemu, .checker = checker, .monitor = monitor[0]};
    int serial = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(qemu)));
    g_unix_fd_add(serial, G_IO_IN | G_IO_HUP, on_serial_output, &run);
    if (checker)
        g_subprocess_wait_async(checker, NULL, on_checker_exit, &run);
    g_timeout_add_seconds(timeout_seconds, on_timeout, &run);
    g_unix_signal_add(SIGINT, stop_qemu, &run);
    g_unix_signal_add(SIGTERM, stop_qemu, &run);
    g_unix_signal_add(SIGHUP, stop_qemu, &run);
    while (!run.serial_ended)
        g_main_context_iteration(NULL, TRUE);
    return finish(&run);
}
