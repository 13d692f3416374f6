#include "node.h"

#include "base/error.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bw_status node_start(node_peer *peer, const char *script, const char *argument, bw_error *error) {
    int requests[2];
    int replies[2];
    pid_t process = pipe(requests) == 0 && pipe(replies) == 0 ? fork() : -1;
    if (process < 0) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED, "cannot start a process for %s", script);
    }
    if (process == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(replies[1], STDOUT_FILENO);
        close(requests[1]);
        close(replies[0]);
        execlp("node", "node", script, argument, (char *)NULL);
        perror("compare: node");
        _exit(EXIT_FAILURE);
    }
    close(requests[0]);
    close(replies[1]);
    // A later peer must not hold this one's input open.
    fcntl(requests[1], F_SETFD, FD_CLOEXEC);
    // The failure of Node is reported when its reply does not come.
    signal(SIGPIPE, SIG_IGN);
    *peer = (node_peer){script, process, fdopen(requests[1], "wb"), fdopen(replies[0], "rb")};
    return BW_OK;
}

bw_status node_await(const node_peer *peer, double *seconds, void *results, size_t byte_count,
                     bw_error *error) {
    fflush(peer->requests);
    if (fread(seconds, sizeof *seconds, 1, peer->replies) != 1 ||
        fread(results, 1, byte_count, peer->replies) != byte_count) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "%s did not answer; it needs Node, and `npm ci` in its folder",
                        peer->script);
    }
    return BW_OK;
}

void node_stop(const node_peer *peer) {
    fclose(peer->requests);
    fclose(peer->replies);
    waitpid(peer->process, NULL, 0);
}
