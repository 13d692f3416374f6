// tests/oracles/chains.js describes what passes through the pipes.
#include "three_vrm_chains.h"

#include "base/error.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static json_t *point(bw_vec3 v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static char *describe_scene(uint32_t instances) {
    json_t *chains = json_array();
    for (uint32_t chain = 0; chain < CHAINS_COUNT; chain++) {
        json_array_append_new(chains, point(chains_rest_position(chain, 0)));
    }
    json_t *colliders = json_array();
    for (uint32_t i = 0; i < CHAINS_COLLIDERS; i++) {
        chains_collider collider = chains_collider_at(i);
        json_array_append_new(colliders,
                              json_pack("{sf so so*}", "radius", CHAINS_COLLIDER_RADIUS, "offset",
                                        point(collider.start), "tail",
                                        i < CHAINS_SPHERES ? NULL : point(collider.end)));
    }
    json_t *settings =
        json_pack("{sf sf sf sf}", "stiffness", CHAINS_STIFFNESS, "dragForce", CHAINS_DRAG_FORCE,
                  "gravityPower", CHAINS_GRAVITY_POWER, "hitRadius", CHAINS_HIT_RADIUS);
    json_t *scene =
        json_pack("{si si si sf so so so}", "instances", (int)instances, "frameRate",
                  CHAINS_FRAME_RATE, "bones", CHAINS_BONES, "boneLength", CHAINS_BONE_LENGTH,
                  "chains", chains, "colliders", colliders, "settings", settings);
    char *text = json_dumps(scene, JSON_COMPACT);
    json_decref(scene);
    return text;
}

static void become_node(const int requests[2], const int replies[2], uint32_t instances) {
    dup2(requests[0], STDIN_FILENO);
    dup2(replies[1], STDOUT_FILENO);
    close(requests[1]);
    close(replies[0]);
    execlp("node", "node", THREE_VRM_SCRIPT, describe_scene(instances), (char *)NULL);
    perror("compare: node");
    _exit(EXIT_FAILURE);
}

bw_status three_vrm_start(three_vrm *peer, uint32_t instances, bw_error *error) {
    int requests[2];
    int replies[2];
    pid_t process = pipe(requests) == 0 && pipe(replies) == 0 ? fork() : -1;
    if (process < 0) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED, "cannot start a process for three-vrm");
    }
    if (process == 0) {
        become_node(requests, replies, instances);
    }
    close(requests[0]);
    close(replies[1]);
    // The failure of Node is reported when its reply does not come.
    signal(SIGPIPE, SIG_IGN);
    *peer = (three_vrm){process, fdopen(requests[1], "wb"), fdopen(replies[0], "rb"), instances};
    for (uint32_t i = 0; i < instances; i++) {
        bw_transform root = chains_root(i, 0);
        fwrite(&root, sizeof root, 1, peer->requests);
    }
    return BW_OK;
}

static bw_status step(void *self, const bw_transform *roots, bw_quat *rotations, double *seconds,
                      bw_error *error) {
    const three_vrm *peer = self;
    fwrite(roots, sizeof *roots, peer->instances, peer->requests);
    fflush(peer->requests);
    size_t count = (size_t)peer->instances * CHAINS_TURNING_JOINTS;
    if (fread(seconds, sizeof *seconds, 1, peer->replies) != 1 ||
        fread(rotations, sizeof *rotations, count, peer->replies) != count) {
        return bwi_fail(error, BW_ERROR_UNSUPPORTED,
                        "three-vrm did not answer; it needs Node, and `npm ci` in tests/oracles");
    }
    return BW_OK;
}

static void destroy(void *self) {
    const three_vrm *peer = self;
    fclose(peer->requests);
    fclose(peer->replies);
    waitpid(peer->process, NULL, 0);
}

chains_solver three_vrm_solver(three_vrm *peer) {
    return (chains_solver){peer, step, destroy};
}
