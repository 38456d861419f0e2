#include "pebstool/stream.h"

#include "pebstool/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_WITH_CHILD = G_USEC_PER_SEC, LONGEST_POLL_MS = 200 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted;

static void on_stop_signal(G_GNUC_UNUSED int number)
{
    interrupted = 1;
}

/* An interrupted capture is still worth saving and reporting. A signal that nohup has shut out stays so. */
static void handle_stop_signals(void (*handler)(int))
{
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++)
        if (signal(stop_signals[i], handler) == SIG_IGN)
            signal(stop_signals[i], SIG_IGN);
}

static void configure_port(const struct stream *stream, int baud)
{
    struct termios settings;
    if (tcgetattr(stream->descriptor, &settings) != 0)
        cli_refuse("%s: %s", stream->name, g_strerror(errno));
    cfmakeraw(&settings);
    settings.c_cflag = (settings.c_cflag & ~(tcflag_t)(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
    if (baud < 50 || cfsetspeed(&settings, (speed_t)baud) != 0 ||
        tcsetattr(stream->descriptor, TCSANOW, &settings) != 0)
        cli_refuse("%s: cannot be set to %d baud", stream->name, baud);
}

struct stream stream_open(const char *path, int baud)
{
    bool standard = g_str_equal(path, "-");
    /* Without O_NONBLOCK, opening waits for a port's carrier or a pipe's writer, and no deadline applies. */
    struct stream stream = {
        .name = g_strdup(standard ? "standard input" : path),
        .descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC),
    };
    struct stat status;
    if (stream.descriptor < 0 || fstat(stream.descriptor, &status) != 0)
        cli_refuse("%s: %s", stream.name, g_strerror(errno));
    stream.live = !S_ISREG(status.st_mode);
    if (!standard && isatty(stream.descriptor))
        configure_port(&stream, baud);
    if (stream.live)
        handle_stop_signals(on_stop_signal);
    return stream;
}

static void adopt_terminal(G_GNUC_UNUSED void *unused)
{
    setsid();
    ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

struct stream stream_spawn(char **command)
{
    /* Only the program's name: its arguments may hold a BMC's password. */
    struct stream stream = {.name = g_strdup(command[0]), .live = true};
    struct termios raw = {.c_cflag = CREAD | B38400};
    cfmakeraw(&raw);
    int terminal;
    if (openpty(&stream.descriptor, &terminal, NULL, &raw, NULL) != 0)
        cli_refuse("cannot make a terminal: %s", g_strerror(errno));
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(NULL, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, adopt_terminal,
                                NULL, &stream.child, terminal, terminal, terminal, &error))
        cli_refuse("%s", error->message);
    close(terminal);
    handle_stop_signals(on_stop_signal);
    return stream;
}

enum stream_event stream_read(struct stream *stream, char *buffer, size_t *length, gint64 deadline)
{
    for (;;) {
        if (stream->live) {
            gint64 left = deadline - g_get_monotonic_time();
            if (interrupted || left <= 0)
                return interrupted ? STREAM_INTERRUPTED : STREAM_TIMED_OUT;
            struct pollfd wanted = {.fd = stream->descriptor, .events = POLLIN};
            if (poll(&wanted, 1, (int)MIN(left / 1000 + 1, LONGEST_POLL_MS)) <= 0)
                continue;
        }
        ssize_t count = read(stream->descriptor, buffer, *length);
        if (count > 0) {
            *length = (size_t)count;
            return STREAM_BYTES;
        }
        /* A terminal whose other side has gone gives EIO. */
        if (count == 0 || (stream->live && errno == EIO))
            return STREAM_ENDED;
        if (errno != EAGAIN && errno != EINTR)
            cli_refuse("%s: %s", stream->name, g_strerror(errno));
    }
}

static void ask_child_to_end(GPid child, int signal_number)
{
    kill(-child, signal_number);
    gint64 deadline = g_get_monotonic_time() + PATIENCE_WITH_CHILD;
    siginfo_t exited = {0};
    while (waitid(P_PID, (id_t)child, &exited, WEXITED | WNOHANG | WNOWAIT) == 0 && !exited.si_pid &&
           g_get_monotonic_time() < deadline)
        g_usleep(2000);
}

/* ipmitool logs out of the BMC on SIGINT alone. The child stays unreaped until the end, so that no other process group
 * can take its number. */
static void end_child(GPid child)
{
    ask_child_to_end(child, SIGINT);
    ask_child_to_end(child, SIGTERM);
    kill(-child, SIGKILL);
    waitpid(child, NULL, WNOHANG);
}

void stream_close(struct stream *stream)
{
    if (stream->child)
        end_child(stream->child);
    close(stream->descriptor);
    g_free(stream->name);
    if (stream->live)
        handle_stop_signals(SIG_DFL);
}
