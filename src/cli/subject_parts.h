// What the files of the subject share.
#ifndef BILLOW_CLI_SUBJECT_PARTS_H
#define BILLOW_CLI_SUBJECT_PARTS_H

#include "cli/subject.h"

// Reads a model or a motion, and prints its warnings.
asset *cli_read_asset(const cli_arguments *arguments, const char *path, bw_error *error);

// Fills the subject's clips, adding to its model any that the options call for.
bw_status cli_subject_find_clips(cli_subject *subject, bw_error *error);

bool cli_subject_takes(const cli_subject *subject, const cli_option *options);
bw_model *cli_editable_model(const cli_subject *subject);

// Gives a trial the wind and the parameters of the options.
bw_status cli_subject_apply_options(const cli_subject *subject, bw_trial *trial, bw_error *error);

// A garment that has no name of its own is known by its first mesh or joint.
const char *cli_garment_name(const bw_setup *setup, bw_value garment);

// The part of an option's text after "NAME=", or null when it is for another name or for none.
const char *cli_value_named_for(const char *option, const char *name);

// subject_prepare.c. Puts on, searches and refines the model, as the options say.
bw_status cli_subject_prepare(cli_subject *subject, bw_error *error);

// Adds the garments that the model seems to have, and says so if it `tells`.
bw_status cli_subject_search(const cli_subject *subject, bw_setup *setup, bool tells,
                             bw_error *error);

// subject_wear.c. Adds each --wear to a setup's "wear", and puts all those on.
void cli_subject_list_worn(const cli_subject *subject, bw_setup *setup);
bw_status cli_subject_wear(cli_subject *subject, const bw_setup *setup, bw_error *error);

// subject_proxy.c. The second also reads any proxy's file into the setup.
void cli_subject_limit_joints(const cli_subject *subject, bw_setup *setup);
bw_status cli_subject_apply_proxies(const cli_subject *subject, bw_setup *setup, bw_error *error);
bw_status cli_subject_fit(cli_subject *subject, bw_setup *setup, bw_error *error);

// subject_paths.c. The opposite of cli_relate_paths.
void cli_resolve_paths(bw_setup *setup, const char *setup_path);

#endif
