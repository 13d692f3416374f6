// What `billow info` says of a skeleton: its humanoid, its springs and its likely chains.
#ifndef BILLOW_CLI_RIG_FACTS_H
#define BILLOW_CLI_RIG_FACTS_H

#include "formats/asset.h"

// Sets "humanoid", "springs" and "chains". False means that memory ran out.
// The keys of `named_chains` are the roots that the search for garments has weighed.
bool cli_add_rig_facts(json_t *facts, const asset *source, const json_t *named_chains,
                       bwi_arena *arena);

void cli_print_rig_facts(const json_t *facts);

#endif
