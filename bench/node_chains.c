// tests/oracles/chains.js describes what passes through the pipes.
#include "node_chains.h"

#include <jansson.h>
#include <stdlib.h>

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

bw_status node_chains_start(node_chains *peer, const char *script, uint32_t instances,
                            bw_error *error) {
    char *scene = describe_scene(instances);
    peer->instances = instances;
    bw_status status = node_start(&peer->node, script, scene, error);
    free(scene);
    for (uint32_t i = 0; status == BW_OK && i < instances; i++) {
        bw_transform root = chains_root(i, 0);
        fwrite(&root, sizeof root, 1, peer->node.requests);
    }
    return status;
}

static bw_status step(void *self, const bw_transform *roots, bw_quat *rotations, double *seconds,
                      bw_error *error) {
    const node_chains *peer = self;
    fwrite(roots, sizeof *roots, peer->instances, peer->node.requests);
    size_t count = (size_t)peer->instances * CHAINS_TURNING_JOINTS;
    return node_await(&peer->node, seconds, rotations, count * sizeof *rotations, error);
}

static void destroy(void *self) {
    node_stop(&((node_chains *)self)->node);
}

chains_solver node_chains_solver(node_chains *peer) {
    return (chains_solver){peer, step, destroy};
}
